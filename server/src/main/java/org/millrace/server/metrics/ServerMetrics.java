package org.millrace.server.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.DiskSpaceMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.server.events.EventFeed;
import org.millrace.server.gateway.Commander;
import org.millrace.server.instance.Readiness;
import org.millrace.server.instance.ShardOwners;
import org.millrace.server.log.Inspection;
import org.millrace.server.thread.DaemonThreads;

/** What one server tells Prometheus. Only requests are counted as they happen; the rest is read at each scrape. */
public final class ServerMetrics {
    private static final int KAFKA_PATIENCE_SECONDS = 2;
    private static final Duration[] BUCKETS = LongStream.of(5, 10, 25, 50, 100, 250, 1000, 5000, 15_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final EventFeed events;
    private final Readiness readiness;
    private final ClusterGauges cluster;
    private CompletableFuture<Double> lagAsked = CompletableFuture.completedFuture(Double.NaN);
    private volatile double lag = Double.NaN;
    private volatile boolean ready;

    public ServerMetrics(
            EventFeed events,
            Readiness readiness,
            ShardOwners shards,
            Inspection inspection,
            Commander commander,
            Path home) {
        this.events = events;
        this.readiness = readiness;
        cluster = new ClusterGauges(events.latest(), registry);
        gauge("millrace.ready", "1 if this server is worth asking", () -> ready ? 1 : 0);
        gauge("millrace.event.lag", "Committed offsets of the event log that this server has not read", () -> lag);
        gauge(
                "millrace.servers",
                "Live servers, as this one knows them",
                () -> shards.instances().size());
        gauge(
                "millrace.admission.owner",
                "1 if this server numbers jobs",
                () -> shards.holds(Address.ADMISSION) ? 1 : 0);
        gauge(
                "millrace.shards.held",
                "Shards that this server decides for",
                () -> shards.countHeld(shards.layout().allShards(events.latest().config())));
        gauge(
                "millrace.alarms",
                "Alarms that `millrace status` shows",
                () -> inspection.alarms().size());
        new DiskSpaceMetrics(home.toFile()).bindTo(registry);
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        new ProcessorMetrics().bindTo(registry);
        new FileDescriptorMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
        commander.watch(this::count);
    }

    String scrape() {
        CompletableFuture<Double> behind =
                askLag().completeOnTimeout(Double.NaN, KAFKA_PATIENCE_SECONDS, TimeUnit.SECONDS);
        ready = readiness.check().join();
        lag = behind.join();
        synchronized (this) {
            cluster.refresh();
            return registry.scrape();
        }
    }

    /** A silent Kafka holds a question for long, so scrapes share one. */
    private synchronized CompletableFuture<Double> askLag() {
        if (lagAsked.isDone()) {
            lagAsked = CompletableFuture.supplyAsync(
                            () -> (double) events.lag(),
                            task -> DaemonThreads.named("event-lag")
                                    .newThread(task)
                                    .start())
                    .exceptionally(silence -> Double.NaN);
        }
        return lagAsked.copy();
    }

    private void gauge(String name, String meaning, Supplier<Number> value) {
        Gauge.builder(name, value).description(meaning).register(registry);
    }

    private void count(UserCommand command, @Nullable Answer answer, Duration time) {
        String outcome = answer == null ? "unknown" : answer.code() == 0 ? "done" : "refused";
        Timer.builder("millrace.requests")
                .description("Users' changes, from the writing of the command to its committed answer")
                .tags("command", command.getClass().getSimpleName(), "outcome", outcome)
                .serviceLevelObjectives(BUCKETS)
                .register(registry)
                .record(time);
    }
}
