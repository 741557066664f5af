package org.millrace.tools.bench;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.millrace.ifl.call.Futures;
import org.millrace.model.job.JobId;
import org.millrace.projections.Listener;
import org.millrace.schemas.run.AgentGateway;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Agents that start no processes. Each makes a real agent's calls: it joins, sends heartbeats, follows its list,
 * fetches each run's script, and reports its end. One thread serves them all, so there can be many thousands.
 */
final class SimulatedNodes implements Nodes, Listener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SimulatedNodes.class);
    private static final Duration HEARTBEAT = Duration.ofSeconds(4);
    private static final int JOINING_AT_ONCE = 256;

    private final AgentGateway gateway;
    private final Duration runTime;
    private final Map<String, Agent> agents = new ConcurrentHashMap<>();
    private final Set<String> awaitingTurn = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "agent-simulated"));
    private volatile Consumer<JobId> witness = job -> {};

    SimulatedNodes(AgentGateway gateway, Duration runTime) {
        this.gateway = gateway;
        this.runTime = runTime;
        var unused = thread.scheduleWithFixedDelay(
                () -> agents.keySet().forEach(this::runsChanged), 0, HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Returns once the nodes s1 to sCOUNT are up. */
    void join(int count, int ncpus) {
        Map<String, String> resources = Map.of("arch", "linux", "ncpus", Integer.toString(ncpus), "mem", "256gb");
        String incarnation = UUID.randomUUID().toString();
        ExecutorService joiners = Executors.newFixedThreadPool(JOINING_AT_ONCE);
        try {
            IntStream.rangeClosed(1, count)
                    .mapToObj(n -> new HostReport("s" + n, incarnation, "simulated", ncpus, new TreeMap<>(resources)))
                    .map(host -> CompletableFuture.supplyAsync(() -> join(host), joiners))
                    .toList()
                    .forEach(Futures::join);
        } finally {
            joiners.shutdownNow();
        }
    }

    private Agent join(HostReport host) {
        Agent agent = new Agent(gateway.connect(host));
        agents.put(host.host(), agent);
        runsChanged(host.host());
        return agent;
    }

    @Override
    public String script() {
        return "#!/bin/sh\nsleep " + runTime.toSeconds() + "\n";
    }

    @Override
    public void reportTo(Consumer<JobId> witness) {
        this.witness = witness;
    }

    @Override
    public void runsChanged(String host) {
        Agent agent = agents.get(host);
        if (agent != null && !thread.isShutdown() && awaitingTurn.add(host)) {
            thread.execute(() -> takeTurn(host, agent));
        }
    }

    private void takeTurn(String host, Agent agent) {
        awaitingTurn.remove(host);
        try {
            agent.follow(agent.connection.awaitRuns(-1).runs());
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException failure) {
            LOG.warn("The simulated agent of {} tries again at its next heartbeat", host, failure);
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private final class Agent {
        private final AgentGateway.Connection connection;
        private Set<RunId> launched = new HashSet<>();

        Agent(AgentGateway.Connection connection) {
            this.connection = connection;
        }

        void follow(List<ListedRun> runs) {
            Set<RunId> stillListed = new HashSet<>();
            for (ListedRun run : runs) {
                if (!launched.contains(run.id())) {
                    launch(run.id());
                } else if (run.goal() != ListedRun.Goal.RUNNING) {
                    end(run.id());
                }
                stillListed.add(run.id());
            }
            launched = stillListed;
        }

        private void launch(RunId run) {
            if (connection.launch(run).isPresent()) {
                launched.add(run);
                witness.accept(run.job());
                var unused = thread.schedule(() -> end(run), runTime.toMillis(), TimeUnit.MILLISECONDS);
            }
        }

        private void end(RunId run) {
            Usage usage = new Usage(1, runTime.toMillis(), 0, 0, 0);
            Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
            connection.ended(new RunEnd(run, RunEnd.Outcome.EXITED, 0, now, usage, true, ""));
        }
    }
}
