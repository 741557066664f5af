package org.millrace.schemas.job;

import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.provision.ChangeTicket;
import org.millrace.schemas.provision.ProvisionResult;
import org.millrace.schemas.run.Notice;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.scheduler.Allocation;

/** Commands for the owner of a job's life cycle. */
public sealed interface JobCommand extends Command {
    /** What users may ask of a job. */
    sealed interface FromUser extends JobCommand, UserCommand {
        JobRef job();

        @Override
        default Address address() {
            return Address.job(job().number());
        }
    }

    /**
     * @param force finish the job now, without waiting for its node
     * @param purge remove it from history too
     * @param noMail do not tell its owner who deleted it
     */
    record Delete(JobRef job, boolean force, boolean purge, boolean noMail) implements FromUser {
        public Delete(JobRef job, boolean force, boolean purge) {
            this(job, force, purge, false);
        }
    }

    /** @param types letters from "uos" */
    record Hold(JobRef job, String types) implements FromUser {}

    record Release(JobRef job, String types) implements FromUser {}

    /**
     * @param changes by PBS name, with resources as {@code Resource_List.NAME}; an empty value unsets
     * @param requests if any, the job's new alternatives. Resources among the changes then go to each that lacks them
     */
    record Alter(JobRef job, SortedMap<String, String> changes, List<SortedMap<String, String>> requests)
            implements FromUser {
        public Alter(JobRef job, SortedMap<String, String> changes) {
            this(job, changes, List.of());
        }
    }

    record Move(JobRef job, String queue) implements FromUser {}

    /** Swaps two jobs' places, and their queues if those differ. */
    record Order(JobRef job, JobRef other) implements FromUser {}

    /** @param signal a name, with or without SIG, or a number */
    record Signal(JobRef job, String signal) implements FromUser {}

    /** Adds a line to a running job's output. */
    record Message(JobRef job, boolean toOutput, boolean toError, String text) implements FromUser {}

    record Rerun(JobRef job, boolean force) implements FromUser {}

    /**
     * @param vnodes where to run it, as {@code (n1:ncpus=2)+(n2:ncpus=2)}; null lets the scheduler choose
     * @param alternative the one to run, from 1; null for the first that fits, or on named vnodes the first
     */
    record RunNow(
            JobRef job, @Nullable String vnodes, @Nullable Integer alternative) implements FromUser {
        public RunNow(JobRef job, @Nullable String vnodes) {
            this(job, vnodes, null);
        }
    }

    /** Gives back vnodes of a running job: those named, or with none named all but its first host's. */
    record ReleaseNodes(JobRef job, List<String> vnodes) implements FromUser {}

    /**
     * Gives back all vnodes of a running job but its first host's and those described.
     *
     * @param keep a number of other hosts, or {@code select=} and chunks
     */
    record KeepNodes(JobRef job, String keep) implements FromUser {}

    // From admission

    /** What admission has approved and counted, and a shard may still refuse for its dependencies. */
    sealed interface Approved extends JobCommand {
        JobId job();

        Identity owner();

        JobSpec spec();

        /** What admission has added to its counts. */
        List<Tally> counts();
    }

    /** @param counted what admission has counted for the job against queued limits */
    record Create(JobId job, Identity owner, JobSpec spec, String payload, Tally counted) implements Approved {
        @Override
        public List<Tally> counts() {
            return List.of(counted);
        }
    }

    /**
     * Approves a review of the job at this version.
     *
     * @param review what was asked, so that it can be asked again if the job has changed since
     * @param counted the differences that admission has already added to its counts
     */
    record Revise(AdmissionCommand.Review review, JobSpec spec, List<Tally> counted) implements Approved {
        @Override
        public JobId job() {
            return review.job();
        }

        @Override
        public Identity owner() {
            return review.owner();
        }

        @Override
        public List<Tally> counts() {
            return counted;
        }
    }

    /** No destination of the job's routing queue takes it. If {@code retry}, one may later. */
    record RouteRefused(JobId job, long version, boolean retry, String reason) implements JobCommand {}

    // From a scheduler

    /**
     * Proposes starts for the job at this version: one, or for an array one for each of its next waiting subjobs.
     * Every allocation comes back through {@link SchedulerCommand.Free}, at once if the proposal is refused.
     *
     * @param forced asked for by {@code qrun}, so it uses none of the starts that were offered
     * @param clearance null until {@code runjob} hooks have accepted it
     */
    record Start(
            JobId job,
            long version,
            List<Allocation> allocations,
            boolean forced,
            @Nullable Clearance clearance) implements JobCommand {
        public Start(JobId job, long version, List<Allocation> allocations, boolean forced) {
            this(job, version, allocations, forced, null);
        }
    }

    /** A vnode of this allocation has been down for longer than {@code node_fail_requeue}. */
    record NodeFailed(long job, String partition, long allocation, String vnode) implements JobCommand {}

    /** Every vnode of this allocation has the job's values. Its first host's agent now has this spool. */
    record NodesReady(long job, ChangeTicket ticket, String spool) implements JobCommand {}

    /** A vnode of this allocation will not get the job's values. */
    record ProvisioningFailed(long job, ChangeTicket ticket, String vnode, ProvisionResult result, String cause)
            implements JobCommand {}

    // From a server

    /**
     * The verdict of the {@code runjob} hooks on the pending start with this allocation.
     *
     * @param job the job or subjob that the hooks were shown
     * @param rejection null if they accepted
     */
    record SettleStart(
            JobId job,
            String partition,
            long allocation,
            @Nullable String rejection,
            Clearance clearance) implements JobCommand {}

    // From agents

    record EndRun(String host, RunEnd end) implements JobCommand {}

    /** The run has been given its notices up to this number. */
    record ConfirmNotices(String host, RunId run, int through) implements JobCommand {}

    /** These hosts of the run are needed for tasks or hooks. None means all. */
    record JoinHosts(RunId run, List<String> hosts) implements JobCommand {}

    /** A host that was to join takes tasks. */
    record ConfirmHost(String host, RunId run) implements JobCommand {}

    // From job shards: order

    /** Second step of an {@link Order}: the other job takes this one's rank. */
    record SwapRank(JobRef job, JobId first, String queue, long rank) implements JobCommand {}

    /** Last step of an {@link Order}. */
    record TakeRank(JobId job, JobId other, String queue, long rank) implements JobCommand {}

    /** Third step of an {@link Order} across queues: the other job is ready to move to this one's queue. */
    record OfferPlace(JobRef job, AdmissionCommand.Review other) implements JobCommand {}

    /** Admission has approved both moves of an {@link Order} across queues. The second goes on from the first's shard. */
    record TakePlace(Revise first, Revise second) implements JobCommand {}

    // From job shards: dependencies

    /**
     * Visits the shards of the jobs that a dependency names, and last the job's own. Nothing is stored on the way, so a
     * refusal leaves no trace.
     *
     * @param via a job number for each shard to visit, starting with the receiver; empty on the way home
     */
    record CheckDependencies(Approved approved, List<Long> via) implements JobCommand {}

    /** The side of a dependency that belongs to {@code job}. */
    record Side(JobId job, Link link) {}

    /** Other jobs have declared these dependencies. */
    record AddLinks(List<Side> sides) implements JobCommand {}

    /** These dependencies have been met or cancelled. */
    record RemoveLinks(List<Side> sides) implements JobCommand {}

    /** These dependencies can never be met. */
    record BreakLinks(List<Side> sides) implements JobCommand {}

    /**
     * Takes the first of {@code joining} into a {@code runone} group. The new job that asked for it is the last.
     *
     * @param group null until the first has joined
     */
    record JoinRunOne(@Nullable Long group, List<JobId> joining) implements JobCommand {}

    /**
     * Tells a group's shard of a member.
     *
     * @param founding the group begins with this member
     * @param joining those that are still to join
     */
    record EnrolInRunOne(long group, JobId member, boolean hasTurn, boolean founding, List<JobId> joining)
            implements JobCommand {}

    /** A member asks its group's shard whether it may take this start. */
    record ClaimTurn(long group, Start start) implements JobCommand {}

    record SettleTurn(long group, Start start, boolean granted) implements JobCommand {}

    /** The member is not running after all. */
    record YieldTurn(long group, JobId member) implements JobCommand {}

    /** @param ran it has finished by running, so no other member will */
    record LeaveRunOne(long group, JobId member, boolean ran) implements JobCommand {}

    record StandBy(JobId job, boolean standingBy) implements JobCommand {}

    /** The job will never be its group's one. */
    record LoseRunOne(JobId job, String reason) implements JobCommand {}

    // From the shard itself, for work that takes several steps

    /**
     * How far a request has got through an array's expanded subjobs.
     *
     * @param among the indices that it is for; null for all
     * @param after the last index that it has passed, or -1
     */
    record Sweep(JobId array, @Nullable IndexSet among, Instant askedAt, int after) {}

    record ContinueDelete(Sweep sweep, String by, boolean force) implements JobCommand {}

    record ContinueRerun(Sweep sweep, boolean force) implements JobCommand {}

    /**
     * @param reached the running subjobs that have been given the notices so far
     * @param passedOver those that had no room for them
     */
    record ContinueNotices(Sweep sweep, List<Notice.Kind> kinds, String text, int reached, int passedOver)
            implements JobCommand {}

    /** @param after the last job number that was tried */
    record ContinueRouting(long after) implements JobCommand {}

    /** @param after the last job number whose partition was checked */
    record ContinueRepartitioning(long after) implements JobCommand {}

    /** @param fate how the job ended; null if it has only started */
    record NotifyDependents(JobId job, @Nullable Fate fate) implements JobCommand {}
}
