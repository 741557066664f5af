package org.millrace.commands.job.state;

import org.millrace.owner.Rules;
import org.millrace.schemas.job.JobEvent;

/** What each of a job shard's events does to its state. */
public final class JobAppliers {
    private JobAppliers() {}

    public static Rules.Builder<JobState> addTo(Rules.Builder<JobState> rules) {
        ReservationTable.addTo(rules);
        SuspensionAppliers.addTo(rules);
        TeamAppliers.addTo(rules);
        return rules.apply(JobEvent.Created.class, QueueAppliers::created)
                .apply(JobEvent.Altered.class, QueueAppliers::altered)
                .apply(JobEvent.Moved.class, QueueAppliers::moved)
                .apply(JobEvent.Repartitioned.class, QueueAppliers::repartitioned)
                .apply(JobEvent.Reordered.class, QueueAppliers::reordered)
                .apply(JobEvent.Held.class, QueueAppliers::held)
                .apply(JobEvent.Released.class, QueueAppliers::released)
                .apply(JobEvent.ExecutionTimeReached.class, QueueAppliers::executionTimeReached)
                .apply(JobEvent.RoutingScheduled.class, QueueAppliers::routingScheduled)
                .apply(
                        JobEvent.CountsReported.class,
                        (state, event, at) -> state.unreported.removeFirst(event.holders()))
                .apply(JobEvent.StartProposed.class, HookAppliers::startProposed)
                .apply(JobEvent.ProposalClosed.class, HookAppliers::proposalClosed)
                .apply(JobEvent.StartRejected.class, HookAppliers::startRejected)
                .apply(JobEvent.BackoffEnded.class, HookAppliers::backoffEnded)
                .apply(JobEvent.ArrayBegan.class, RunAppliers::arrayBegan)
                .apply(JobEvent.Started.class, RunAppliers::started)
                .apply(JobEvent.Provisioned.class, ProvisionAppliers::provisioned)
                .apply(JobEvent.ProvisioningStopped.class, ProvisionAppliers::stopped)
                .apply(JobEvent.NoticePosted.class, RunAppliers::noticePosted)
                .apply(JobEvent.NoticesDelivered.class, RunAppliers::noticesDelivered)
                .apply(JobEvent.NodesReleased.class, RunAppliers::nodesReleased)
                .apply(JobEvent.RerunRequested.class, RunAppliers::rerunRequested)
                .apply(JobEvent.Requeued.class, RunAppliers::requeued)
                .apply(JobEvent.DeletionRequested.class, EndAppliers::deletionRequested)
                .apply(JobEvent.SubjobsDeleted.class, EndAppliers::subjobsDeleted)
                .apply(JobEvent.Finished.class, EndAppliers::finished)
                .apply(JobEvent.Purged.class, EndAppliers::purged)
                .apply(JobEvent.DependenciesAdded.class, DependencyAppliers::added)
                .apply(JobEvent.DependenciesRemoved.class, DependencyAppliers::removed)
                .apply(JobEvent.JoinedRunOne.class, DependencyAppliers::joinedRunOne)
                .apply(JobEvent.StandbyChanged.class, DependencyAppliers::standbyChanged)
                .apply(JobEvent.RunOneGroupChanged.class, DependencyAppliers::groupChanged);
    }
}
