package org.millrace.tools.launcher;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.millrace.tools.launcher.config.AgentConfig;
import org.millrace.tools.launcher.daemon.ControlSocket;
import org.millrace.tools.launcher.daemon.LocalCluster;
import org.millrace.tools.launcher.home.Member;
import org.millrace.tools.launcher.site.SiteAgent;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "agent",
        description = {
            "Run this host's agent until it is stopped, or restart a local node's.",
            "It runs jobs, and passes on the PBS commands of this host's users. See docs/deployment.md."
        },
        sortOptions = false,
        footer = {"%nExample:", "  millrace agent --config /etc/millrace/agent.conf"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class AgentCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--config", paramLabel = "FILE", description = "Default: ${DEFAULT-VALUE}.")
    Path file = Path.of("/etc/millrace/agent.conf");

    @Option(names = "--check", description = "Check the config and the files that it names, and start nothing.")
    boolean check;

    @Override
    public Integer call() {
        AgentConfig config = AgentConfig.read(file);
        Foreground foreground = new Foreground(spec.commandLine());
        return check
                ? foreground.approve(file)
                : foreground.run(config.home(), Member.agent(config.host()), new SiteAgent(config));
    }

    @Command(
            name = "restart",
            description = {"Restart the agent of a local node of `millrace up`. Its jobs go on.", "For managers only."},
            footer = {"%nExample:", "  millrace agent restart n1"})
    int restart(@Parameters(paramLabel = "NODE", description = "A local node's name.") String node) throws IOException {
        if (!spec.commandLine().getParseResult().matchedOptions().isEmpty()) {
            throw new ParameterException(spec.commandLine(), "restart takes neither --config nor --check");
        }
        return LocalCluster.find().print(ControlSocket.Request.RESTART_AGENT, node);
    }
}
