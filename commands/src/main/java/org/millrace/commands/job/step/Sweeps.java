package org.millrace.commands.job.step;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.IndexSet;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobCommand.Sweep;

/** Takes a request through an array's expanded subjobs, a bounded number in each step. */
public final class Sweeps {
    private static final int SUBJOBS_AT_ONCE = 200;

    private Sweeps() {}

    public static Sweep begin(JobStep jobs, Job array, @Nullable IndexSet among) {
        return new Sweep(
                array.id(),
                among,
                jobs.now(),
                among == null ? -1 : among.ranges().get(0).first() - 1);
    }

    /**
     * Acts on the next subjobs that suit the request, and leaves the rest to a command to self.
     *
     * @return false if none suited and none is left to look at
     */
    public static boolean advance(
            JobStep jobs, Sweep sweep, Predicate<Job> suits, Consumer<Job> act, Function<Sweep, JobCommand> rest) {
        Batch batch = next(jobs, sweep);
        List<Job> suited = batch.subjobs().stream().filter(suits).toList();
        suited.forEach(act);
        batch.rest().map(rest).ifPresent(jobs.step()::sendToSelf);
        return !suited.isEmpty() || batch.rest().isPresent();
    }

    /** One step's share of the subjobs that a request names, and where to go on if there may be more. */
    public record Batch(List<Job> subjobs, Optional<Sweep> rest) {}

    public static Batch next(JobStep jobs, Sweep sweep) {
        IndexSet among = sweep.among();
        int limit = among == null ? SUBJOBS_AT_ONCE : Math.min(SUBJOBS_AT_ONCE, lastOf(among) - sweep.after());
        List<Job> batch = jobs.state()
                .find(sweep.array())
                .map(array -> jobs.state().subjobs().expanded(array, sweep.after(), limit))
                .orElse(List.of());
        List<Job> named = batch.stream()
                .filter(subjob -> among == null || among.contains(index(subjob)))
                .toList();
        if (batch.size() < limit) {
            return new Batch(named, Optional.empty());
        }
        int reached = index(batch.get(limit - 1));
        if (among != null && reached >= lastOf(among)) {
            return new Batch(named, Optional.empty());
        }
        return new Batch(named, Optional.of(new Sweep(sweep.array(), among, sweep.askedAt(), reached)));
    }

    /** A request is not meant for runs that begin while it is under way. */
    public static boolean hadStarted(Job subjob, Sweep sweep) {
        return !requireNonNull(subjob.progress().startedAt()).isAfter(sweep.askedAt());
    }

    private static int lastOf(IndexSet indices) {
        return indices.ranges().get(indices.ranges().size() - 1).last();
    }

    private static int index(Job subjob) {
        return requireNonNull(subjob.id().index());
    }
}
