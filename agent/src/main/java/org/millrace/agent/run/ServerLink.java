package org.millrace.agent.run;

import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.millrace.agent.hook.HookServer;
import org.millrace.agent.hook.HostHooks;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.run.AgentGateway;
import org.millrace.schemas.run.AgentGateway.Connection;
import org.millrace.schemas.run.HookDesk;
import org.millrace.schemas.run.HookRunner;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.NodeHooks;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.RunList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a connection to the server, and passes on each list of runs. */
public final class ServerLink implements HookServer, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ServerLink.class);
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 1000;

    private final AgentGateway gateway;
    private final HostReport host;
    private final AtomicReference<@Nullable Connection> connection = new AtomicReference<>();
    private final HookRunner hookRunner;
    private volatile HostHooks hooks;
    private @Nullable String hooksDigest;
    private volatile boolean closed;
    private @Nullable Thread listener;

    public ServerLink(AgentGateway gateway, HostReport host, HookRunner hookRunner) {
        this.hookRunner = hookRunner;
        this.hooks = new HostHooks(host.host(), hookRunner, this, NodeHooks.NONE);
        this.gateway = gateway;
        this.host = host;
    }

    public void start(Supervisor supervisor) {
        listener = new Thread(() -> listen(supervisor), "agent-" + host.host() + "-link");
        listener.setDaemon(true);
        listener.start();
    }

    /** Nothing if the run has left the list or the server cannot be reached. */
    Optional<Launch> launch(RunId run) {
        Connection current = connection.get();
        try {
            return current == null ? Optional.empty() : current.launch(run);
        } catch (PbsException e) {
            if (!e.error().isOutage()) {
                throw e;
            }
            connection.compareAndSet(current, null);
            return Optional.empty();
        }
    }

    /** At least as new as the latest list. */
    HostHooks hooks() {
        return hooks;
    }

    @Override
    public <T> T once(Function<HookDesk, T> request) {
        Connection current = connection.get();
        if (current == null) {
            throw PbsError.UNAVAILABLE.exception();
        }
        return request.apply(current.hookDesk());
    }

    private RunList awaitRuns(Connection current, long revision, Supervisor supervisor) throws InterruptedException {
        RunList list = current.awaitRuns(revision);
        if (!Objects.equals(list.hooks(), hooksDigest)) {
            NodeHooks fetched = current.hookDesk().hooks();
            hooks = new HostHooks(host.host(), hookRunner, this, fetched);
            hooksDigest = fetched.digest();
        }
        if (list.paged()) {
            supervisor.paged(current.switchboards());
        }
        return list;
    }

    /** Reports may be lost, since the agent repeats those that matter. */
    void report(Consumer<Connection> report) {
        Connection current = connection.get();
        if (current == null) {
            return;
        }
        try {
            report.accept(current);
        } catch (RuntimeException e) {
            LOG.debug("A report from {} failed", host.host(), e);
            connection.compareAndSet(current, null);
        }
    }

    private void listen(Supervisor supervisor) {
        long pauseMillis = FIRST_PAUSE_MILLIS;
        try {
            while (!closed) {
                try {
                    Connection current = gateway.connect(host);
                    connection.set(current);
                    RunList list = awaitRuns(current, -1, supervisor);
                    pauseMillis = FIRST_PAUSE_MILLIS;
                    supervisor.connected(list);
                    follow(current, list.revision(), supervisor);
                } catch (RuntimeException e) {
                    if (pauseMillis == FIRST_PAUSE_MILLIS && !closed) {
                        LOG.warn("The agent of {} has no server, and keeps trying: {}", host.host(), e.toString());
                    }
                }
                connection.set(null);
                supervisor.disconnected();
                Thread.sleep(pauseMillis);
                pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void follow(Connection current, long firstRevision, Supervisor supervisor) throws InterruptedException {
        long revision = firstRevision;
        while (!closed && current.equals(connection.get())) {
            RunList list = awaitRuns(current, revision, supervisor);
            revision = list.revision();
            supervisor.listed(list);
        }
    }

    @Override
    public void close() {
        closed = true;
        connection.set(null);
        if (listener != null) {
            listener.interrupt();
        }
    }
}
