package org.millrace.tools.launcher.daemon;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.millrace.agent.Agent;
import org.millrace.agent.AgentSettings;
import org.millrace.agent.launch.RemoteFiles;
import org.millrace.schemas.run.AgentGateway;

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
                RemoteFiles.ALL_SHARED);
        CountDownLatch joined = new CountDownLatch(1);
        agents.put(node, Agent.start(agent, host -> {
            AgentGateway.Connection connection = gateway.connect(host);
            joined.countDown();
            return connection;
        }));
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
