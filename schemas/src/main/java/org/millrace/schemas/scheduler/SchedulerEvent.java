package org.millrace.schemas.scheduler;

import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.node.Node;

/** What a scheduler has learnt and decided. */
public sealed interface SchedulerEvent extends Event {

    // The ledger

    record VnodeUpdated(Node node) implements SchedulerEvent {}

    record VnodeRemoved(String name) implements SchedulerEvent {}

    /** Unless it is forced, this uses one of the starts that its job offered. */
    record Allocated(Holding holding) implements SchedulerEvent {}

    /** Admission counts these allocations against its pools. */
    record GrantsHeld(List<Long> allocations) implements SchedulerEvent {}

    record Shrunk(Allocation kept, SortedMap<String, Long> amounts) implements SchedulerEvent {}

    /** The run's walltime has changed, and it now counts for these amounts. */
    record Retimed(long allocation, SortedMap<String, Long> amounts) implements SchedulerEvent {}

    /** One that was still waiting for its grant gives its start back to the offer that it came from. */
    record Freed(List<Long> allocations) implements SchedulerEvent {}

    // Waiting jobs

    /** The starts add to an offer of the same version, and replace one of another. */
    record Offered(Candidate candidate, int starts) implements SchedulerEvent {}

    record Withdrawn(JobId job) implements SchedulerEvent {}

    /** Those requests of these jobs whose {@code alt_wait} is over by now are eligible. */
    record WaitsEnded(List<JobId> jobs) implements SchedulerEvent {}

    /** One of a job's several requests was tried. It is recorded only if the sched's {@code log_events} asks for it. */
    record Attempted(JobId job, int request, boolean started) implements SchedulerEvent {}

    /** Waiting requests are sorted into new classes, which have no reasons yet. */
    record Regrouped(Grouping grouping) implements SchedulerEvent {}

    /** The class of this request waits for this reason. */
    record Explained(JobId job, int request, WaitReason reason) implements SchedulerEvent {}

    /** The class of this request is not tried again until denials are lifted. */
    record Denied(JobId job, int request, WaitReason reason) implements SchedulerEvent {}

    record DenialsLifted() implements SchedulerEvent {}

    // Work that takes more than one step

    record PassPaused() implements SchedulerEvent {}

    record PassFinished() implements SchedulerEvent {}

    /** Reasons may be out of date. */
    record ReviewScheduled(Instant due) implements SchedulerEvent {}

    /** @param through the last class whose reason was brought up to date; null once all have been */
    record Reviewed(@Nullable Turn through) implements SchedulerEvent {}
}
