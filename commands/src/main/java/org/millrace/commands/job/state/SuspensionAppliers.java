package org.millrace.commands.job.state;

import java.time.Instant;
import java.util.function.UnaryOperator;
import org.millrace.owner.Rules;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.suspension.Suspension;
import org.millrace.schemas.suspension.Suspensions;
import org.millrace.schemas.suspension.WatchEvent;

/** Applies the events that suspend and resume a run. */
final class SuspensionAppliers {
    private SuspensionAppliers() {}

    static Rules.Builder<JobState> addTo(Rules.Builder<JobState> rules) {
        return rules.apply(JobEvent.Preempted.class, (state, event, at) -> {})
                .apply(
                        JobEvent.StopRequested.class,
                        (state, event, at) -> change(state, event, at, was -> was.stopping(event.cause())))
                .apply(
                        JobEvent.StopAbandoned.class,
                        (state, event, at) -> change(state, event, at, was -> was.endedAt(at)))
                .apply(JobEvent.Suspended.class, SuspensionAppliers::suspended)
                .apply(
                        JobEvent.ResumeRequested.class,
                        (state, event, at) -> change(state, event, at, Suspensions::resumable))
                .apply(JobEvent.Resumed.class, (state, event, at) -> change(state, event, at, was -> was.endedAt(at)))
                .apply(
                        WatchEvent.WatchSet.class,
                        (state, event, at) -> state.watches().put(event.watch()))
                .apply(
                        WatchEvent.WatchEnded.class,
                        (state, event, at) -> state.watches().remove(event.job()))
                .apply(
                        WatchEvent.GatheringOpened.class,
                        (state, event, at) -> state.watches().put(event.gathering()))
                .apply(
                        WatchEvent.PartsCounted.class,
                        (state, event, at) -> state.watches().count(event));
    }

    private static void suspended(JobState state, JobEvent.Suspended event, Instant at) {
        change(state, event, at, was -> was.confirmed(new Suspension.Stopped(at, event.release(), event.usage())));
    }

    private static void change(JobState state, JobEvent.OfJob event, Instant at, UnaryOperator<Suspensions> change) {
        JobWriter.changeRun(state, event.job(), at, run -> run.with(change.apply(run.suspensions())));
    }
}
