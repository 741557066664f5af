package org.millrace.commands.job.state;

import java.time.Instant;
import java.util.Objects;
import org.millrace.model.job.JobId;
import org.millrace.owner.table.Key;
import org.millrace.schemas.job.Fate;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEnd;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow;

/** Applies the events that end a job and take it out of history. */
final class EndAppliers {
    private EndAppliers() {}

    static void deletionRequested(JobState state, JobEvent.DeletionRequested event, Instant at) {
        JobWriter.change(state, event.job(), at, job -> job.with(job.progress().deleted(event.deletion())));
    }

    static void subjobsDeleted(JobState state, JobEvent.SubjobsDeleted event, Instant at) {
        if (event.among() != null) {
            state.subjobs.take(state.get(event.job()), event.among());
        }
        JobWriter.recount(
                state,
                event.job(),
                at,
                counts -> counts.plus(-event.count(), 0, 0)
                        .withNext(event.among() == null ? counts.total() : counts.next()));
        JobWriter.change(state, event.job(), at, array -> array);
    }

    static void finished(JobState state, JobEvent.Finished event, Instant at) {
        Job job = state.get(event.job());
        JobEnd end = event.end();
        if (job.id().isSubjob()) {
            subjobFinished(state, job, end, at);
            return;
        }
        JobWriter.remove(state, job, at);
        Fate fate = new Fate(job.hasStarted(), result(job, end));
        long number = job.id().number();
        state.stubs.put(
                Key.of(number), new JobRow.Stub(job.id(), job.owner(), at, end.exitStatus(), job.payload(), fate));
        state.endTimes.add(at, number);
    }

    private static void subjobFinished(JobState state, Job subjob, JobEnd end, Instant at) {
        JobId array = subjob.id().parent();
        state.subjobs.remove(subjob);
        JobWriter.recount(
                state,
                array,
                at,
                counts -> JobWriter.counting(counts, subjob, -1).afterExit(end.exitStatus()));
        if (subjob.run().isEmpty()) {
            // One fewer can start, so what was offered no longer holds.
            JobWriter.change(state, array, at, job -> job);
        }
    }

    private static Fate.Result result(Job job, JobEnd end) {
        if (job.waits().forOtherJobs() && !job.hasStarted()) {
            return Fate.Result.ABANDONED;
        }
        return switch (end.cause()) {
            case EXITED -> Objects.equals(end.exitStatus(), 0) ? Fate.Result.SUCCEEDED : Fate.Result.FAILED;
            case LOST -> Fate.Result.FAILED;
            case DELETED, ABORTED -> Fate.Result.DELETED;
        };
    }

    static void purged(JobState state, JobEvent.Purged event, Instant at) {
        long number = event.job().number();
        state.stub(number).ifPresent(stub -> state.endTimes.remove(stub.endedAt(), number));
        state.stubs.remove(Key.of(number));
    }
}
