package org.millrace.tools.launcher.local;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.millrace.agent.Agent;
import org.millrace.agent.AgentSettings;
import org.millrace.agent.launch.RemoteFiles;
import org.millrace.agent.usage.CpuSets;
import org.millrace.schemas.run.AgentGateway;
import org.millrace.server.hook.NodeHookRunner;
import org.millrace.tools.Installation;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;

/** The agents of local nodes that run in this process. */
final class LocalNodes implements AutoCloseable {
    private static final Duration TIME_TO_JOIN = Duration.ofMinutes(2);

    private final HomeFolder home;
    private final ClusterSettings settings;
    private final AgentGateway gateway;
    private final Map<String, Agent> agents = new LinkedHashMap<>();

    LocalNodes(HomeFolder home, ClusterSettings settings, AgentGateway gateway) {
        this.home = home;
        this.settings = settings;
        this.gateway = gateway;
    }

    /** One after another, since nodes are listed and filled in the order in which they first joined. */
    synchronized void startAll() throws IOException, InterruptedException {
        for (String node : settings.nodes()) {
            start(node);
        }
    }

    synchronized void restart(String node) throws IOException, InterruptedException {
        settings.requireLocalNode(node);
        Agent old = agents.remove(node);
        if (old != null) {
            old.close();
        }
        start(node);
    }

    /** Returns once the node is up. */
    private void start(String node) throws IOException, InterruptedException {
        Installation installation = Installation.current();
        AgentSettings agent = new AgentSettings(
                node,
                home.spool(node),
                installation.shepherd(),
                home.root(),
                installation.bin(),
                settings.nodeResources(),
                RemoteFiles.ALL_SHARED,
                AgentSettings.USUAL_DELIVERY_LIMIT,
                CpuSets.ofNode(
                        settings.nodes().indexOf(node),
                        settings.nodes().size(),
                        Optional.ofNullable(settings.nodeResources().get("ncpus"))
                                .map(Integer::valueOf)));
        CountDownLatch joined = new CountDownLatch(1);
        AgentGateway watched = host -> {
            AgentGateway.Connection connection = gateway.connect(host);
            joined.countDown();
            return connection;
        };
        agents.put(node, Agent.start(agent, watched, new NodeHookRunner(node, home.nodeHooks(node), home.shared())));
        if (!joined.await(TIME_TO_JOIN.toSeconds(), TimeUnit.SECONDS)) {
            throw new LaunchException(
                    "node " + node + " did not join the cluster. See the logs in " + home.logs() + ".");
        }
    }

    /** Jobs go on. */
    @Override
    public synchronized void close() {
        agents.values().forEach(Agent::close);
        agents.clear();
    }
}
