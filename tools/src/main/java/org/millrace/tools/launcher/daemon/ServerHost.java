package org.millrace.tools.launcher.daemon;

import java.io.IOException;
import java.nio.file.Files;
import java.time.ZoneId;
import java.util.List;
import java.util.Properties;
import org.millrace.ifl.ClusterHome;
import org.millrace.server.Server;
import org.millrace.server.ServerSettings;
import org.millrace.server.http.TcpPort;
import org.millrace.server.instance.Instance;
import org.millrace.tools.host.CommandHost;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.pbs.submit.ScriptDirectives;

/** A server in this process, with the sockets through which this machine's users and managers reach it. */
public record ServerHost(Daemon daemon, ClusterSettings settings, Properties kafka, Instance instance, Server server) {
    public interface AgentRestart {
        void restart(String node) throws IOException, InterruptedException;
    }

    /** One of {@code millrace up}. A local node of an earlier start that this one leaves out is down when it returns. */
    public static ServerHost start(Daemon daemon, ClusterSettings settings, Properties kafka) throws IOException {
        int port = settings.ports().get(daemon.member().serverNumber() - 1);
        ServerHost host = start(daemon, settings, kafka, TcpPort.loopback(port));
        List<String> nodes = settings.nodes();
        host.server
                .agents()
                .markDown(node ->
                        !nodes.contains(node) && Files.isDirectory(daemon.home().spool(node)));
        return host;
    }

    public static ServerHost start(Daemon daemon, ClusterSettings settings, Properties kafka, TcpPort port)
            throws IOException {
        HomeFolder home = daemon.home();
        int number = daemon.member().serverNumber();
        Instance instance = new Instance(settings.serverHost(), port.number(), home.stores(number));
        home.introduce(instance);
        daemon.progress("Starting server " + instance.id());
        Server server = daemon.keep(Server.start(
                new ServerSettings(
                        home.shared(),
                        settings.name(),
                        settings.layout(),
                        kafka,
                        settings.schemaRegistry().orElse(null),
                        instance,
                        port,
                        (job, defaults, now) -> ScriptDirectives.addTo(job, defaults, now, ZoneId.systemDefault())),
                daemon::progress));
        return new ServerHost(daemon, settings, kafka, instance, server);
    }

    public void open(AgentRestart agents) throws IOException {
        daemon.keep(CommandHost.start(
                daemon.home().shared(),
                ClusterHome.serverStem(instance.port()),
                (user, choice) -> server.endpointFor(server.identify(user)),
                server::isReady));
        ControlSocket.serve(
                daemon.home().controlSocket(instance.port()), daemon.keep(new ControlRequests(this, agents)));
        var unused = server.stopRequested().whenComplete((none, fault) -> {
            if (fault == null) {
                daemon.stopCluster();
            } else {
                daemon.fail(fault);
            }
        });
    }
}
