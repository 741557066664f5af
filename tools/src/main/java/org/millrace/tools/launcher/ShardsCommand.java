package org.millrace.tools.launcher;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.millrace.tools.launcher.daemon.ControlSocket;
import org.millrace.tools.launcher.daemon.LocalCluster;
import picocli.CommandLine.Command;

@Command(
        name = "shards",
        description = "Show each job shard's number, the server that holds it, and how many unfinished jobs it has.",
        footer = {"%nExample:", "  millrace shards"})
final class ShardsCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        return LocalCluster.find().print(ControlSocket.Request.SHARDS, "");
    }
}
