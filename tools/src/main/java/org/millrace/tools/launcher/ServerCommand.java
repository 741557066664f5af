package org.millrace.tools.launcher;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.millrace.tools.launcher.config.ServerConfig;
import org.millrace.tools.launcher.home.Member;
import org.millrace.tools.launcher.site.SiteServer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "server",
        description = {
            "Run a server on this host until it is stopped.",
            "It holds the embedded broker too, unless its config names a Kafka. See docs/deployment.md."
        },
        sortOptions = false,
        footer = {"%nExample:", "  millrace server --config /etc/millrace/server.conf"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ServerCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--config", paramLabel = "FILE", description = "Default: ${DEFAULT-VALUE}.")
    Path file = Path.of("/etc/millrace/server.conf");

    @Option(names = "--check", description = "Check the config and the files that it names, and start nothing.")
    boolean check;

    @Override
    public Integer call() {
        ServerConfig config = ServerConfig.read(file);
        Foreground foreground = new Foreground(spec.commandLine());
        return check ? foreground.approve(file) : foreground.run(config.home(), Member.WHOLE, new SiteServer(config));
    }
}
