package org.millrace.commands.job.state;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.owner.table.Key;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.job.Subjobs;
import org.millrace.schemas.job.Times;

/** Stores changed jobs, and keeps all that follows from them in step: times, indexes, array counts and queued counts. */
final class JobWriter {
    private JobWriter() {}

    /** Changes a job's request or state, which raises its version. The change of a subjob leaves its array's alone. */
    static void change(JobState state, JobId id, Instant at, UnaryOperator<Job> change) {
        touch(state, id, at, job -> change.apply(job).inNextVersion());
    }

    /** Changes something that schedulers do not see. */
    static void touch(JobState state, JobId id, Instant at, UnaryOperator<Job> change) {
        Job before = state.get(id);
        Job after = change.apply(before).modifiedAt(at);
        if (id.isSubjob()) {
            state.subjobs.put(before, after);
            if (before.phase() != after.phase()) {
                recount(state, id.parent(), at, counts -> counting(counting(counts, before, -1), after, 1));
            }
        } else {
            store(state, before, after, at);
            state.unreported.add(after, after.unfinished() - before.unfinished(), after.queued() - before.queued(), at);
        }
    }

    static void changeRun(JobState state, JobId id, Instant at, UnaryOperator<Run> change) {
        touch(
                state,
                id,
                at,
                job -> job.with(job.progress().with(change.apply(job.run().orElseThrow()))));
    }

    static void recount(JobState state, JobId array, Instant at, UnaryOperator<Subjobs> change) {
        touch(state, array, at, job -> job.with(change.apply(requireNonNull(job.subjobs()))));
    }

    /** Adds a subjob to its array's counts, or with a sign of -1 takes it out. */
    static Subjobs counting(Subjobs counts, Job subjob, int sign) {
        if (subjob.run().isEmpty()) {
            return counts.plus(sign, 0, 0);
        }
        return counts.plus(0, sign, subjob.phase() == Phase.EXITING ? sign : 0);
    }

    /** Stores a job or array without counting the change, which admission has done. */
    static void store(JobState state, @Nullable Job before, Job after, Instant at) {
        long number = after.id().number();
        Times times = after.times();
        state.jobs.put(
                Key.of(number), after.with(new Times(times.created(), times.queued(), at, eligibleSince(after, at))));
        Optional<Instant> oldTime = before == null ? Optional.empty() : awaitedTime(before);
        if (!oldTime.equals(awaitedTime(after))) {
            oldTime.ifPresent(time -> state.executionTimes.remove(time, number));
            awaitedTime(after).ifPresent(time -> state.executionTimes.add(time, number));
        }
        Optional<Instant> oldPause =
                before == null ? Optional.empty() : before.waits().backoffEnd();
        if (!oldPause.equals(after.waits().backoffEnd())) {
            oldPause.ifPresent(time -> state.backoffs.remove(time, number));
            after.waits().backoffEnd().ifPresent(time -> state.backoffs.add(time, number));
        }
        boolean wasParked = before != null && isParked(before);
        if (isParked(after) && !wasParked) {
            state.parked.put(Key.of(number), new JobRow.Pointer(after.id()));
        } else if (wasParked && !isParked(after)) {
            state.parked.remove(Key.of(number));
        }
    }

    static void remove(JobState state, Job job, Instant at) {
        long number = job.id().number();
        state.jobs.remove(Key.of(number));
        awaitedTime(job).ifPresent(time -> state.executionTimes.remove(time, number));
        job.waits().backoffEnd().ifPresent(time -> state.backoffs.remove(time, number));
        if (isParked(job)) {
            state.parked.remove(Key.of(number));
        }
        if (job.subjobs() != null) {
            state.subjobs.forget(job);
        }
        state.unreported.add(job, -job.unfinished(), -job.queued(), at);
    }

    private static @Nullable Instant eligibleSince(Job job, Instant at) {
        char letter = job.phase().letter();
        if (isParked(job) || letter == 'H' || letter == 'W') {
            return null;
        }
        Instant since = job.times().eligible();
        return since == null && job.progress().deletion() == null ? at : since;
    }

    private static Optional<Instant> awaitedTime(Job job) {
        return job.waits().forTime() ? job.executionTime() : Optional.empty();
    }

    private static boolean isParked(Job job) {
        return job.terms().partition() == null;
    }
}
