package org.millrace.tools.bench;

import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.tools.LaunchException;

/** Submits a workload's jobs, each in a request of its own, with many waiting for their answers at once. */
final class Submitter {
    static final String STOPPED_QUEUE = "waiting";
    static final String JOB_NAME = "bench";
    private static final int ARRAY_SIZE = 10_000;

    private final Ifl pbs;
    private final Submission job;

    Submitter(Ifl pbs, String script) {
        this.pbs = pbs;
        job = Submission.ofScript(script)
                .withAttribute("Job_Name", JOB_NAME)
                .withAttribute("Output_Path", "/dev/null")
                .withAttribute("Join_Path", "oe");
    }

    static JobId parseId(String id) {
        JobRef job = JobRef.parse(id, server -> true);
        String index = job.subjobs();
        if (index == null) {
            return new JobId(job.number(), id.contains("[]"), null);
        }
        return JobId.ofArray(job.number()).subjob(Integer.parseInt(index));
    }

    /** Returns once every submission has been answered. */
    void submit(Workload workload, Load load, Scoreboard board) throws InterruptedException {
        Semaphore room = new Semaphore(load.inFlight());
        AtomicReference<@Nullable Throwable> refusal = new AtomicReference<>();
        long began = System.nanoTime();
        long sent = 0;
        while (sent < load.jobs() && awaitTurn(load, began, sent) && refusal.get() == null) {
            int jobs = workload == Workload.ARRAYS ? (int) Math.min(ARRAY_SIZE, load.jobs() - sent) : 1;
            room.acquire();
            Instant at = Instant.now();
            var unused = pbs.callAsync(new Call.SubmitJob(submission(workload, jobs)))
                    .thenAccept(id -> board.answered(parseId(id), jobs, at, Instant.now()))
                    .whenComplete((none, failure) -> {
                        refusal.compareAndSet(null, failure);
                        room.release();
                    });
            sent += jobs;
        }
        room.acquire(load.inFlight());
        Throwable failure = refusal.get();
        if (failure != null) {
            throw new LaunchException("a submission failed", failure);
        }
    }

    /** False if the time is up. */
    private static boolean awaitTurn(Load load, long beganNanos, long sent) throws InterruptedException {
        if (load.perSecond() > 0) {
            TimeUnit.NANOSECONDS.sleep(beganNanos + Math.round(sent * 1e9 / load.perSecond()) - System.nanoTime());
        }
        return System.nanoTime() - beganNanos < load.duration().toNanos();
    }

    private Submission submission(Workload workload, int jobs) {
        return switch (workload) {
            case JOBS -> job;
            case ARRAYS -> job.withAttribute("array_indices_submitted", "1-" + jobs);
            case SUBMISSIONS -> job.withAttribute("queue", STOPPED_QUEUE);
        };
    }
}
