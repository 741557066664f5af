package org.millrace.server.dynamic;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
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
import java.util.function.Supplier;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.order.DynamicResource;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.policy.Scheds;
import org.millrace.schemas.dynamic.DynamicCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the scripts of {@code server_dyn_res} over and over, and tells each scheduler what its own have printed. */
public final class DynamicResources implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DynamicResources.class);
    private static final long INTERVAL_SECONDS = 10;
    private static final Duration DEADLINE = Duration.ofSeconds(30);

    private final Supplier<Config> config;
    private final BiConsumer<Address, Command> send;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final ExecutorService runners = Executors.newCachedThreadPool();

    /** Partitions whose scripts are running. A slow one misses a round, and holds up no other. */
    private final Set<String> busy = ConcurrentHashMap.newKeySet();

    public DynamicResources(Supplier<Config> config, BiConsumer<Address, Command> send) {
        this.config = config;
        this.send = send;
    }

    public void start() {
        var unused = timer.scheduleWithFixedDelay(this::startRound, 0, INTERVAL_SECONDS, TimeUnit.SECONDS);
    }

    private void startRound() {
        try {
            Config current = config.get();
            for (ConfigObject sched : Scheds.all(current)) {
                List<String> items =
                        PolicySettings.ofSched(current, sched, Instant.now()).list(DynamicResource.SETTING);
                List<DynamicResource> scripts = DynamicResource.parseAll(items);
                Optional<String> partition = Scheds.partitionOf(sched);
                if (!scripts.isEmpty() && partition.isPresent() && busy.add(partition.get())) {
                    runners.execute(() -> report(partition.get(), scripts));
                }
            }
        } catch (RuntimeException failure) {
            LOG.warn("Cannot start the scripts of server_dyn_res: {}", failure.toString());
        }
    }

    private void report(String partition, List<DynamicResource> scripts) {
        try {
            SortedMap<String, String> values = new TreeMap<>();
            for (DynamicResource script : scripts) {
                values.put(script.resource(), valueOf(script));
            }
            send.accept(Address.scheduler(partition), new DynamicCommand.ReportResources(values));
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        } finally {
            busy.remove(partition);
        }
    }

    private static String valueOf(DynamicResource script) throws InterruptedException {
        try {
            return ResourceScript.run(script.command(), DEADLINE);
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
