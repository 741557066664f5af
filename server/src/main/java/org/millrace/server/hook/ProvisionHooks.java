package org.millrace.server.hook;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.provision.VnodeValues;
import org.millrace.projections.Listener;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.provision.CallResult;
import org.millrace.schemas.provision.Provision;
import org.millrace.schemas.provision.ProvisionCommand;
import org.millrace.server.events.EventFeed;
import org.millrace.server.instance.Holdings;
import org.millrace.server.thread.DaemonThreads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the hook calls that the vnodes of this server's node shards wait for. It keeps nothing that matters: a call that
 * is lost with a server is made again by the shard's next holder.
 */
final class ProvisionHooks implements Listener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ProvisionHooks.class);
    private static final long PAUSE_MILLIS = 2000;

    private final HookChain chain;
    private final EventFeed events;
    private final OwnCommands commands;
    private final Identity account;
    private final Holdings holdings;
    private final Predicate<String> heardHosts;

    /** A thread for each vnode, as a call may take hours. {@code max_concurrent_provision} bounds them. */
    private final ExecutorService threads = Executors.newCachedThreadPool(DaemonThreads.named("hooks"));

    private final Set<String> attended = new HashSet<>();
    private final Map<Provision, Thread> runningHooks = new HashMap<>();

    ProvisionHooks(
            HookChain chain,
            EventFeed events,
            OwnCommands commands,
            Identity account,
            Holdings holdings,
            Predicate<String> heardHosts) {
        this.chain = chain;
        this.events = events;
        this.commands = commands;
        this.account = account;
        this.holdings = holdings;
        this.heardHosts = heardHosts;
    }

    void start() {
        events.latest().listen(this);
        holdings.onChange(this::attendToAll);
        attendToAll();
    }

    private void attendToAll() {
        events.latest().nodeIndex().provisions().keySet().forEach(this::provisionCallDue);
    }

    @Override
    public synchronized void provisionCallDue(String vnode) {
        if (!threads.isShutdown() && awaitingUs(vnode, events.latest()).isPresent() && attended.add(vnode)) {
            threads.execute(() -> attend(vnode));
        }
    }

    /** Kills a hook whose call another server has taken over, so that it cannot change the vnode under a job. */
    @Override
    public synchronized void nodesChanged() {
        runningHooks.forEach((call, thread) -> {
            if (!isUnderWay(call, events.latest())) {
                thread.interrupt();
            }
        });
    }

    private Optional<Provision> awaitingUs(String vnode, ReadModel model) {
        return provisionOf(vnode, model)
                .filter(Provision::needsServer)
                .filter(any -> holdings.holds(Address.node(vnode)));
    }

    private static Optional<Provision> provisionOf(String vnode, ReadModel model) {
        return Optional.ofNullable(model.nodeIndex().provisions().get(vnode));
    }

    private static boolean isUnderWay(Provision call, ReadModel model) {
        return provisionOf(call.vnode(), model)
                .filter(now -> now.isMaking(call.ticket(), call.calls()))
                .isPresent();
    }

    private void attend(String vnode) {
        try {
            if (mayHaveRestartedUnheard(vnode)) {
                pause();
            } else {
                awaitingUs(vnode, events.committed()).flatMap(this::begin).ifPresent(this::make);
            }
        } catch (RuntimeException failure) {
            LOG.warn("Cannot provision vnode {} yet: {}", vnode, failure.toString());
            pause();
        } finally {
            lookAgain(vnode);
        }
    }

    /**
     * An agent that restarted while no server ran would pass for the reboot of a call that began before it was heard. Soon
     * it either is heard or its vnode goes down.
     */
    private boolean mayHaveRestartedUnheard(String vnode) {
        return events.latest()
                .nodeIndex()
                .find(vnode)
                .filter(entry ->
                        entry.node().up() && !heardHosts.test(entry.node().host()))
                .isPresent();
    }

    private synchronized void lookAgain(String vnode) {
        attended.remove(vnode);
        provisionCallDue(vnode);
    }

    /** Nothing if the shard wants no call after all. */
    private Optional<Provision> begin(Provision waiting) {
        int number = waiting.calls() + 1;
        Answer answer = ask(waiting.vnode(), new ProvisionCommand.BeginCall(waiting.vnode(), waiting.ticket(), number));
        if (answer.code() == PbsError.BAD_STATE.code()) {
            return Optional.empty();
        }
        answer.orThrow();
        return provisionOf(waiting.vnode(), events.committed()).filter(now -> now.isMaking(waiting.ticket(), number));
    }

    /** If the hook has been deleted this very moment, the next attempt to begin finds that out. */
    private void make(Provision call) {
        ClusterView cluster = ClusterView.of(events.latest(), account);
        cluster.config()
                .find(ObjectKind.HOOK, call.latestCall().hook())
                .filter(hook -> hook.attributes().containsKey("script"))
                .ifPresent(hook -> deliver(call, run(hook, call, cluster)));
    }

    private CallResult run(ConfigObject hook, Provision call, ClusterView cluster) {
        Node vnode =
                events.latest().nodeIndex().find(call.vnode()).orElseThrow().node();
        synchronized (this) {
            runningHooks.put(call, Thread.currentThread());
            nodesChanged();
        }
        try {
            return new ProvisionCall(chain, cluster)
                    .run(hook, call, new VnodeValues(vnode.attributes()).current(), account.host());
        } finally {
            synchronized (this) {
                runningHooks.remove(call);
            }
        }
    }

    /** A result is worth hours of work, so it is sent until the shard has it. */
    private void deliver(Provision call, CallResult result) {
        while (isUnderWay(call, events.latest()) && !Thread.currentThread().isInterrupted()) {
            try {
                ask(call.vnode(), new ProvisionCommand.EndCall(call.vnode(), call.ticket(), call.calls(), result))
                        .orThrow();
                return;
            } catch (PbsException failure) {
                LOG.warn("Cannot record the provisioning of vnode {} yet: {}", call.vnode(), failure.toString());
                pause();
            }
        }
    }

    private Answer ask(String vnode, ProvisionCommand command) {
        try {
            return commands.ask(Address.node(vnode), command).get();
        } catch (ExecutionException unanswered) {
            throw PbsError.OUTCOME_UNKNOWN.exception();
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw PbsError.UNAVAILABLE.exception();
        }
    }

    private static void pause() {
        try {
            Thread.sleep(PAUSE_MILLIS);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    /** Interrupts the threads, which then kill their hooks and report nothing. */
    @Override
    public void close() {
        synchronized (this) {
            threads.shutdownNow();
        }
        Lanes.awaitEnd(threads);
    }
}
