package org.millrace.schemas.suspension;

import java.time.Instant;
import java.util.List;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Event;

/** How a scheduler makes room for urgent jobs. */
public sealed interface PreemptionEvent extends Event {
    /**
     * The victims' shards have been asked, but for those that are already making way for another job.
     *
     * @param allocation where the job is to run, which is kept for it meanwhile
     */
    record PreemptionBegan(JobId job, long allocation, List<Victim> victims, Instant due) implements PreemptionEvent {}

    /** @param preempted it is suspended or gone, as opposed to running on */
    record VictimAnswered(long allocation, boolean preempted) implements PreemptionEvent {}

    /** The merged answer of all its victims. */
    record PreemptionEnded(JobId job, long allocation, List<Victim> preempted, List<Victim> failed)
            implements PreemptionEvent {}

    /** Preempting these runs has come to nothing, so it is not tried again for a while. */
    record RunsSpared(List<Long> allocations, Instant until) implements PreemptionEvent {}

    record SparingEnded(List<Long> allocations) implements PreemptionEvent {}
}
