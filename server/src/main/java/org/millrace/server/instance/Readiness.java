package org.millrace.server.instance;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;

/** Whether this server is worth asking: it has read the whole log, is not stopping, and Kafka answers it. */
public final class Readiness implements AutoCloseable {
    private static final int KAFKA_PATIENCE_MILLIS = 2000;
    private static final long VERDICT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Admin admin;
    private volatile boolean serving;
    private CompletableFuture<Boolean> kafkaAnswers = CompletableFuture.completedFuture(false);
    private long askedAtNanos = System.nanoTime() - VERDICT_NANOS;

    public Readiness(Admin admin) {
        this.admin = admin;
    }

    public void beginServing() {
        serving = true;
    }

    /** Between the start and the stop. Outside that time a request could be judged by half a configuration. */
    public boolean isServing() {
        return serving;
    }

    /** Anyone may ask, so callers share one question to Kafka. */
    public synchronized CompletableFuture<Boolean> check() {
        if (!serving) {
            return CompletableFuture.completedFuture(false);
        }
        if (kafkaAnswers.isDone() && System.nanoTime() - askedAtNanos >= VERDICT_NANOS) {
            askedAtNanos = System.nanoTime();
            kafkaAnswers = admin.describeCluster(new DescribeClusterOptions().timeoutMs(KAFKA_PATIENCE_MILLIS))
                    .clusterId()
                    .toCompletionStage()
                    .handle((id, failure) -> failure == null)
                    .toCompletableFuture();
        }
        return kafkaAnswers.copy();
    }

    @Override
    public void close() {
        serving = false;
    }
}
