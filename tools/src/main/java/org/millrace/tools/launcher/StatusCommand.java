package org.millrace.tools.launcher;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.millrace.tools.launcher.daemon.ControlSocket;
import org.millrace.tools.launcher.daemon.LocalCluster;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = {"Show the cluster's address and processes.", "The exit status is 1 if it is not running."},
        footer = {"%nExample:", "  millrace status --json | jq -r .url"})
final class StatusCommand implements Callable<Integer> {
    @Option(names = "--json", description = "Print JSON, with a new bearer token of your own that lasts a day.")
    boolean json;

    @Override
    public Integer call() throws IOException {
        return LocalCluster.find().print(ControlSocket.Request.STATUS, json ? "json" : "text");
    }
}
