package org.millrace.tools.bench;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Submission;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Query;
import org.millrace.tools.LaunchException;

/** Another user, who makes the calls of one {@code qsub -h} now and then, to show what a flood costs everybody else. */
final class Bystander implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final Query SITE_DEFAULTS = Query.all(ObjectKind.SERVER).showing(List.of("default_qsub_arguments"));
    private static final Submission JOB = Submission.ofScript("true").withAttribute("Hold_Types", "u");

    private final Histogram micros = Latency.newHistogram();
    private final CompletableFuture<RuntimeException> failure = new CompletableFuture<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();

    /** Begins at once. */
    Bystander(Ifl pbs) {
        var unused = thread.scheduleWithFixedDelay(() -> submit(pbs), 0, PAUSE.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void submit(Ifl pbs) {
        long began = System.nanoTime();
        try {
            pbs.query(SITE_DEFAULTS).orThrow();
            pbs.submit(JOB);
            micros.recordValue(TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - began));
        } catch (RuntimeException refused) {
            failure.complete(refused);
        }
    }

    /** Waits for the submission that is under way, which may be the slowest. */
    Latency finish() throws InterruptedException {
        thread.shutdown();
        var unused = thread.awaitTermination(1, TimeUnit.DAYS);
        if (failure.isDone()) {
            throw new LaunchException("the bystander's submission failed", failure.join());
        }
        return Latency.of(micros);
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
