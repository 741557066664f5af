package org.millrace.schemas.job;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobId;
import org.millrace.model.preemption.Method;
import org.millrace.model.request.Request;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.run.Notice;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.suspension.Cause;
import org.millrace.schemas.suspension.Release;

/** What has happened in a job shard. The record around an event says when, and at whose request. */
public sealed interface JobEvent extends Event {

    /** Something that happened to one job, array or subjob. */
    sealed interface OfJob extends JobEvent {
        JobId job();
    }

    // Queueing

    /** @param payload the name of its script and environment */
    record Created(JobId job, Identity owner, Terms terms, String payload) implements OfJob {}

    /** @param changed the names of the attributes that were set or unset */
    record Altered(JobId job, Terms terms, List<String> changed) implements OfJob {}

    /** It went to another queue, by request or by routing. */
    record Moved(JobId job, String from, Terms terms) implements OfJob {}

    /** The settings of its queue or of the server now put it in another partition. A run stays where it is. */
    record Repartitioned(JobId job, String partition) implements OfJob {}

    /** It swapped places with {@code other}. */
    record Reordered(JobId job, long rank, JobId other) implements OfJob {}

    /**
     * @param types the letters that were added
     * @param reason empty unless the server held it
     */
    record Held(JobId job, String types, String reason) implements OfJob {}

    /** @param types the letters that were removed */
    record Released(JobId job, String types) implements OfJob {}

    record ExecutionTimeReached(JobId job) implements OfJob {}

    // Running

    /**
     * A proposed start waits for {@code runjob} hooks. The job itself is unchanged.
     *
     * @param asker the {@code qrun} that waits for the outcome
     */
    record StartProposed(
            JobId job,
            long version,
            Allocation allocation,
            boolean forced,
            @Nullable Origin asker) implements OfJob {}

    /** The proposed start waits no longer: it was accepted, rejected or overtaken by a change. */
    record ProposalClosed(JobId job, String partition, long allocation) implements OfJob {}

    /** @param note for the comment */
    record StartRejected(JobId job, String note, Backoff backoff) implements OfJob {}

    /** A job whose start was rejected may be proposed again. */
    record BackoffEnded(JobId job) implements OfJob {}

    /** The array's first subjob is about to start. */
    record ArrayBegan(JobId job) implements OfJob {}

    /**
     * @param forced by {@code qrun}
     * @param clearance null unless {@code runjob} hooks judged it
     */
    record Started(
            JobId job,
            int runVersion,
            Allocation allocation,
            boolean forced,
            @Nullable Clearance clearance) implements OfJob {}

    /** The vnodes that it started on have been changed, so its script starts and its walltime begins. */
    record Provisioned(JobId job, String spool) implements OfJob {}

    /**
     * Its run is over before its script has started.
     *
     * @param failures how many vnodes have now failed it, since it last ran or was held for that
     * @param note why, for the comment; empty if somebody asked for it
     */
    record ProvisioningStopped(JobId job, int failures, String note) implements OfJob {}

    /** A signal or message is waiting for the agent. */
    record NoticePosted(JobId job, Notice notice) implements OfJob {}

    record NoticesDelivered(JobId job, int through) implements OfJob {}

    /** The run now holds only this much. */
    record NodesReleased(JobId job, Allocation kept, Request request) implements OfJob {}

    /** These hosts, besides its first, are to get ready for its tasks. */
    record HostsJoined(JobId job, List<String> hosts) implements OfJob {}

    record HostReady(JobId job, String host) implements OfJob {}

    /** Its processes stand still on this host, one of several. */
    record HostStopped(JobId job, String host, int suspension, Usage usage) implements OfJob {}

    /**
     * It has no process left on this host, one of several.
     *
     * @param outcome how the run ends, as far as that is now known
     * @param refusal why the host could not join; or empty
     */
    record HostEnded(
            JobId job, String host, Usage usage, @Nullable RunEnd outcome, String refusal) implements OfJob {}

    record RerunRequested(JobId job) implements OfJob {}

    /** The events that carry it out follow. */
    record Preempted(JobId job, Method method) implements OfJob {}

    /** The agent is to stop the run's processes. It keeps everything until {@link Suspended}. */
    record StopRequested(JobId job, Cause cause) implements OfJob {}

    /** The agent did not confirm in time, so the run goes on. */
    record StopAbandoned(JobId job) implements OfJob {}

    /** @param byVnode the run's slots, with what each has released */
    record Suspended(JobId job, Release release, Allocation byVnode, Usage usage) implements OfJob {}

    /** Its scheduler is to resume it when there is room. */
    record ResumeRequested(JobId job) implements OfJob {}

    /** It has taken back what it released. */
    record Resumed(JobId job) implements OfJob {}

    /**
     * Its run is over, and it waits for another.
     *
     * @param exitStatus of that run, for accounting: negative, as PBS has them
     * @param failedStarts how many runs in a row have now failed to begin
     * @param note why, for the comment; empty if somebody asked for it
     */
    record Requeued(JobId job, int runVersion, int exitStatus, Usage usage, int failedStarts, String note)
            implements OfJob {}

    // Ending

    /** {@link Finished} follows: at once if nothing is running, else when the run is over. */
    record DeletionRequested(JobId job, Deletion deletion) implements OfJob {}

    /**
     * Subjobs that had never started are finished. They have no events of their own.
     *
     * @param among those of these indices that were waiting for their first start; null for all that were
     */
    record SubjobsDeleted(JobId job, @Nullable IndexSet among, int count, String by) implements OfJob {}

    /** The last event of a life. If the job had a run, that ends here too. */
    record Finished(JobId job, JobEnd end) implements OfJob {}

    /** The job, with its subjobs, has left history, and nothing needs its payload. */
    record Purged(JobId job, String payload) implements OfJob {}

    // Dependencies

    /** @param expected how many {@code before} dependencies other jobs have still to declare on it */
    record DependenciesAdded(JobId job, List<Link> links, int expected) implements OfJob {}

    /** They have been met, passed on to the other jobs, or cancelled. The job may have finished. */
    record DependenciesRemoved(JobId job, List<Link> links) implements OfJob {}

    record JoinedRunOne(JobId job, long group) implements OfJob {}

    /** Another job of its {@code runone} group has taken the turn, or given it back. */
    record StandbyChanged(JobId job, boolean standingBy) implements OfJob {}

    // The shard's own affairs

    /** A group with no members is over. */
    record RunOneGroupChanged(
            long group, List<JobId> members, @Nullable JobId turn) implements JobEvent {}

    /** Admission has been sent the differences of the first so many holders. */
    record CountsReported(int holders) implements JobEvent {}

    /** @param at when to try the jobs in routing queues again; null for not until something changes */
    record RoutingScheduled(@Nullable Instant at) implements JobEvent {}
}
