package org.millrace.commands.job.state;

import java.util.List;
import java.util.Optional;
import org.millrace.model.job.JobId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobRow;

/** Works out who a proposed start is for. */
public final class Takers {
    private Takers() {}

    /** The jobs or subjobs that take the proposal's first allocations: none if it is stale or from another partition. */
    public static List<JobId> of(JobState state, JobCommand.Start start) {
        Job whole = state.find(start.job().number()).orElse(null);
        if (whole == null
                || whole.version() != start.version()
                || start.allocations().isEmpty()) {
            return List.of();
        }
        if (!start.allocations().stream()
                .allMatch(allocation ->
                        allocation.partition().equals(whole.terms().partition()))) {
            return List.of();
        }
        if (start.forced()) {
            return state.find(start.job()).filter(job -> canBeForced(job, whole)).map(Job::id).stream()
                    .toList();
        }
        int count = Math.min(whole.startable(), start.allocations().size());
        if (count == 0) {
            return List.of();
        }
        return whole.id().array() ? state.subjobs().next(whole, count) : List.of(whole.id());
    }

    public static Optional<JobId> of(JobState state, JobRow.PendingStart pending) {
        return of(state, pending.start(null)).stream().findFirst();
    }

    public static boolean canBeForced(Job job, Job whole) {
        return !job.id().isArrayParent()
                && job.run().isEmpty()
                && whole.progress().deletion() == null;
    }
}
