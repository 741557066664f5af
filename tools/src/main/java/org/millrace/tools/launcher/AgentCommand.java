package org.millrace.tools.launcher;

import java.io.IOException;
import org.millrace.tools.launcher.daemon.ControlSocket;
import org.millrace.tools.launcher.daemon.LocalCluster;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "agent",
        description = "Manage the agents of the local nodes.",
        footer = {"%nExample:", "  millrace agent restart n1"})
final class AgentCommand {
    @Command(
            name = "restart",
            description = {"Restart a local node's agent. Its jobs go on.", "For managers only."},
            footer = {"%nExample:", "  millrace agent restart n1"})
    int restart(@Parameters(paramLabel = "NODE", description = "A local node's name.") String node) throws IOException {
        return LocalCluster.find().print(ControlSocket.Request.RESTART_AGENT, node);
    }
}
