package org.millrace.server.hook;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;
import org.millrace.schemas.envelope.Address;
import org.millrace.server.events.EventFeed;
import org.millrace.server.instance.Holdings;
import org.millrace.server.thread.DaemonThreads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs each {@code periodic} hook once {@code freq} seconds have passed since it last ended, or was enabled. Only the
 * admission owner does so, and a new one counts from when it took over.
 */
final class PeriodicHooks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeriodicHooks.class);
    private static final long LOOK_EVERY_MILLIS = 250;

    private final HookChain chain;
    private final Lanes lanes;
    private final EventFeed events;
    private final OwnCommands commands;
    private final Identity account;
    private final Holdings holdings;
    private final ScheduledExecutorService clock =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("hooks"));

    /** For each hook by name, when its last run ended, as {@link System#nanoTime}. Only the clock's thread uses it. */
    private final Map<String, CompletableFuture<Long>> lastEnds = new HashMap<>();

    PeriodicHooks(
            HookChain chain, Lanes lanes, EventFeed events, OwnCommands commands, Identity account, Holdings holdings) {
        this.holdings = holdings;
        this.chain = chain;
        this.lanes = lanes;
        this.events = events;
        this.commands = commands;
        this.account = account;
    }

    void start() {
        var unused = clock.scheduleWithFixedDelay(this::runThoseDue, 0, LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void runThoseDue() {
        List<ConfigObject> hooks = holdings.holds(Address.ADMISSION)
                ? HookEvent.PERIODIC.hooksIn(events.latest().config())
                : List.of();
        Set<String> names = hooks.stream().map(ConfigObject::name).collect(Collectors.toSet());
        lastEnds.entrySet()
                .removeIf(last ->
                        !names.contains(last.getKey()) && last.getValue().isDone());
        for (ConfigObject hook : hooks) {
            CompletableFuture<Long> lastEnd = lastEnds.computeIfAbsent(
                    hook.name(), absent -> CompletableFuture.completedFuture(System.nanoTime()));
            long interval = TimeUnit.SECONDS.toNanos(hook.number("freq").orElseThrow());
            if (lastEnd.isDone() && System.nanoTime() - lastEnd.join() >= interval) {
                lastEnds.put(hook.name(), begin(hook.name()));
            }
        }
    }

    private CompletableFuture<Long> begin(String name) {
        return lanes.begin("periodic " + name, () -> run(name)).handle((done, failure) -> {
            if (failure != null) {
                LOG.warn("Periodic hook {} did not take effect: {}", name, failure.toString());
            }
            return System.nanoTime();
        });
    }

    private CompletableFuture<Void> run(String name) {
        ClusterView cluster = ClusterView.of(events.current(), account);
        HookCall call = new HookCall(HookEvent.PERIODIC, "PBS_Server", account.host(), null, Map.of());
        return CompletableFuture.allOf(HookEvent.PERIODIC.hooksIn(cluster.config()).stream()
                .filter(hook -> hook.name().equals(name))
                .map(hook -> chain.runOne(hook, call, Changes.NONE, cluster))
                .filter(verdict -> verdict.rejection() == null)
                .flatMap(verdict -> verdict.vnodeCommands().stream())
                .map(change -> commands.change(change, "hook " + name))
                .toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public void close() {
        clock.shutdownNow();
    }
}
