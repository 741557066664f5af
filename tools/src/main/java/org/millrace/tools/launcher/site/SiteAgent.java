package org.millrace.tools.launcher.site;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.millrace.agent.Agent;
import org.millrace.agent.AgentSettings;
import org.millrace.agent.usage.CpuSets;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.http.Courier;
import org.millrace.ifl.http.HttpEndpoint;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.run.AgentGateway;
import org.millrace.schemas.run.HookRunner;
import org.millrace.server.hook.NodeHookRunner;
import org.millrace.server.http.ConnectionCap;
import org.millrace.server.http.ForwardingRoutes;
import org.millrace.server.http.HttpListener;
import org.millrace.tools.Installation;
import org.millrace.tools.host.CommandHost;
import org.millrace.tools.launcher.config.AgentConfig;
import org.millrace.tools.launcher.daemon.Daemon;
import org.millrace.tools.node.RemoteGateway;

/** The agent of a compute or login node. It runs the host's jobs, and vouches for the host's users. */
public record SiteAgent(AgentConfig config) implements Daemon.Purpose {
    /** For one answer, which may have to wait for a failover. Callers themselves repeat a request that finds no server. */
    private static final Duration PATIENCE = Duration.ofSeconds(65);

    @Override
    public String start(Daemon daemon) throws IOException, InterruptedException {
        String credential = new Enrolment(daemon, config).credential();
        if (config.runsJobs()) {
            runJobs(daemon, daemon.keep(new Courier(config.route(credential))));
        }
        serveUsers(daemon, daemon.keep(new Courier(config.route(credential).withoutWaiting())));
        daemon.home().expectUp();
        return "Agent %s of cluster %s is up%s."
                .formatted(config.host(), config.home().serverName(), config.runsJobs() ? "" : ", and takes no jobs");
    }

    /** Returns once the node is up. */
    private void runJobs(Daemon daemon, Courier servers) throws IOException, InterruptedException {
        Installation installation = Installation.current();
        AgentSettings settings = new AgentSettings(
                config.host(),
                daemon.home().spool(config.host()),
                installation.shepherd(),
                config.home().root(),
                installation.bin(),
                config.resources(),
                config.remoteFiles(),
                config.deliveryLimit(),
                config.confinesJobs()
                        ? CpuSets.ofNode(
                                0,
                                1,
                                Optional.ofNullable(config.resources().get("ncpus"))
                                        .map(Integer::valueOf))
                        : List.of());
        AgentGateway gateway = new RemoteGateway(servers);
        CompletableFuture<Void> connected = new CompletableFuture<>();
        AgentGateway watched = host -> {
            try {
                AgentGateway.Connection connection = gateway.connect(host);
                connected.complete(null);
                return connection;
            } catch (PbsException failure) {
                if (!failure.error().isOutage()) {
                    connected.completeExceptionally(failure);
                }
                throw failure;
            }
        };
        HookRunner hooks = new NodeHookRunner(config.host(), daemon.home().nodeHooks(config.host()), config.home());
        daemon.keep(Agent.start(settings, watched, hooks));
        connected.join();
    }

    private static void serveUsers(Daemon daemon, Courier servers) throws IOException {
        ClusterHome home = daemon.home().shared();
        daemon.keep(new HttpListener(
                home.agentSocket(),
                null,
                new ConnectionCap(() -> Config.EMPTY),
                new ForwardingRoutes(servers, PATIENCE)::addTo));
        daemon.keep(CommandHost.start(
                home,
                "agent",
                (user, choice) -> HttpEndpoint.vouchingFor(user, servers, choice, PATIENCE),
                () -> true));
    }
}
