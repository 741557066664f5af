package org.millrace.server.dynamic;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.order.DynamicResource;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.policy.Scheds;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.dynamic.DynamicCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the scripts of {@code server_dyn_res} over and over, and tells each scheduler what its own have printed. */
public final class DynamicResources implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DynamicResources.class);
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    private static final long WATCH_MILLIS = 500;
    private static final Duration DEADLINE = Duration.ofSeconds(30);

    private final Supplier<Config> config;
    private final BiConsumer<Address, Command> send;
    /** Whether this server is the one that runs them. */
    private final BooleanSupplier onDuty;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final ExecutorService runners = Executors.newCachedThreadPool();

    /** Partitions whose scripts are running. A slow one misses a round, and holds up no other. */
    private final Set<String> busy = ConcurrentHashMap.newKeySet();

    /** The scripts that each partition ran last. Only the timer's thread uses this and the next. */
    private final Map<String, List<DynamicResource>> lastRun = new HashMap<>();

    private @Nullable Config lastSeen;

    public DynamicResources(Supplier<Config> config, BiConsumer<Address, Command> send, BooleanSupplier onDuty) {
        this.onDuty = onDuty;
        this.config = config;
        this.send = send;
    }

    public void start() {
        start(INTERVAL);
    }

    void start(Duration interval) {
        var unused = timer.scheduleWithFixedDelay(() -> startRound(true), 0, interval.toSeconds(), TimeUnit.SECONDS);
        unused = timer.scheduleWithFixedDelay(
                () -> startRound(false), WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** @param ofAll false to run only the scripts that have just been set */
    private void startRound(boolean ofAll) {
        if (!onDuty.getAsBoolean()) {
            return;
        }
        try {
            Config current = config.get();
            if (!ofAll && current.equals(lastSeen)) {
                return;
            }
            lastSeen = current;
            for (ConfigObject sched : Scheds.all(current)) {
                List<String> items =
                        PolicySettings.ofSched(current, sched, Instant.now()).list(DynamicResource.SETTING);
                List<DynamicResource> scripts = DynamicResource.parseAll(items);
                Optional<String> partition = Scheds.partitionOf(sched);
                if (partition.isPresent()
                        && (ofAll || !scripts.equals(lastRun.getOrDefault(partition.get(), List.of())))) {
                    run(partition.get(), scripts, current.resources());
                }
            }
        } catch (RuntimeException failure) {
            LOG.warn("Cannot start the scripts of server_dyn_res: {}", failure.toString());
        }
    }

    private void run(String partition, List<DynamicResource> scripts, ResourceCatalog catalog) {
        if (scripts.isEmpty()) {
            lastRun.remove(partition);
        } else if (busy.add(partition)) {
            lastRun.put(partition, scripts);
            runners.execute(() -> report(partition, scripts, catalog));
        } else {
            // Look again shortly, in case these scripts are new.
            lastSeen = null;
        }
    }

    private void report(String partition, List<DynamicResource> scripts, ResourceCatalog catalog) {
        try {
            SortedMap<String, String> values = new TreeMap<>();
            for (DynamicResource script : scripts) {
                values.put(script.resource(), valueOf(script, catalog));
            }
            send.accept(Address.scheduler(partition), new DynamicCommand.ReportResources(values));
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        } finally {
            busy.remove(partition);
        }
    }

    private static String valueOf(DynamicResource script, ResourceCatalog catalog) throws InterruptedException {
        try {
            String printed = ResourceScript.run(script.command(), DEADLINE);
            return catalog.find(script.resource())
                    .flatMap(resource -> resource.type().canonical(printed))
                    .orElseThrow(() -> new IOException(
                            "it printed " + Allowed.quoted(printed) + ", which is no value of that resource"));
        } catch (IOException failure) {
            LOG.warn(
                    "No {} is available, as its script {} failed: {}",
                    script.resource(),
                    script.command(),
                    failure.toString());
            return "";
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
        runners.shutdownNow();
    }
}
