package org.millrace.ifl.call;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;

/** A request that changes something. Job ids are as users type them. */
public sealed interface Call {
    /** The result is the new job's id. */
    record SubmitJob(Submission job) implements Call {}

    /**
     * @param changes by PBS name, with resources as {@code Resource_List.NAME}; an empty value unsets
     * @param requests if any, the job's new alternatives. Resources among the changes then go to each that lacks them
     */
    record AlterJob(String job, Map<String, String> changes, List<Map<String, String>> requests) implements Call {
        public AlterJob(String job, Map<String, String> changes) {
            this(job, changes, List.of());
        }
    }

    /**
     * @param force finish the job now, without waiting for its node
     * @param purge remove it from history too
     * @param noMail do not tell its owner who deleted it
     */
    record DeleteJob(String job, boolean force, boolean purge, boolean noMail) implements Call {
        public DeleteJob(String job, boolean force, boolean purge) {
            this(job, force, purge, false);
        }
    }

    /** @param types letters from "uos" */
    record HoldJob(String job, String types) implements Call {}

    record ReleaseJob(String job, String types) implements Call {}

    /** @param destination {@code QUEUE}, {@code QUEUE@SERVER} or {@code @SERVER} */
    record MoveJob(String job, String destination) implements Call {}

    record OrderJobs(String job, String other) implements Call {}

    record MessageJob(String job, boolean toOutput, boolean toError, String text) implements Call {}

    record SignalJob(String job, String signal) implements Call {}

    /** {@link Preemption#listOf} reads the result. */
    record PreemptJobs(List<String> jobs) implements Call {}

    record RerunJob(String job, boolean force) implements Call {}

    /**
     * @param vnodes as {@code (n1:ncpus=2)+(n2:ncpus=2)}; null lets the scheduler choose
     * @param alternative the one to run, from 1; null for the first that fits, or on named vnodes the first
     */
    record RunJob(
            String job, @Nullable String vnodes, @Nullable Integer alternative) implements Call {
        public RunJob(String job, @Nullable String vnodes) {
            this(job, vnodes, null);
        }
    }

    /** @param vnodes none means all but those of the job's first host */
    record ReleaseNodes(String job, List<String> vnodes) implements Call {}

    /** @param keep what to keep besides the job's first host: a number of hosts, or {@code select=} and chunks */
    record KeepNodes(String job, String keep) implements Call {}

    /** @param name empty for the server */
    record Manage(Verb verb, ObjectKind kind, String name, List<Setting> settings) implements Call {}

    /** Makes these changes in order, as one: if any is refused, none is made. Nodes cannot be among them. */
    record ManageAll(List<Manage> changes) implements Call {}

    /** Sets one entity's fairshare usage in the partition that a sched serves. */
    record SetUsage(String sched, String entity, double usage) implements Call {}

    /** Decays that partition's fairshare usage once, now. */
    record DecayUsage(String sched) implements Call {}

    /** Forgets the usage of those who are not in the sched's {@code fairshare_tree}. */
    record TrimUsage(String sched) implements Call {}

    /**
     * Stops the server. Running jobs go on, unless {@code killJobs}.
     *
     * @param requeue killed jobs that may be rerun are queued again instead of deleted
     */
    record Terminate(boolean killJobs, boolean requeue) implements Call {}

    /**
     * The bearer token with this SHA-256 hash is to stand for the caller.
     *
     * @param user another user that it is to stand for, which only a manager may ask
     */
    record AddToken(
            String hash, long lifetimeSeconds, @Nullable String user) implements Call {}

    /**
     * The token with this hash is to let an agent join. Only the server's own accounts may ask.
     *
     * @param hosts the names that it may join as, in which a star stands for any text
     * @param reusable by any number of agents, until it expires
     */
    record AddJoinToken(String hash, long lifetimeSeconds, List<String> hosts, boolean reusable) implements Call {}

    /**
     * Revokes the tokens that match all that is given: any for a manager, and else the caller's own. The result is their
     * number.
     */
    record RevokeTokens(
            @Nullable String id,
            @Nullable String user,
            @Nullable String host) implements Call {}

    /**
     * The result is the new reservation's id and state, as in {@code R22.head CONFIRMED}.
     *
     * @param attributes by PBS name, with resources as {@code Resource_List.NAME}
     * @param destination the queue whose partition and vnodes it is confined to; empty for none
     * @param hosts for a maintenance reservation, in place of resources
     * @param waitSeconds how long to wait for a scheduler. If negative, it is then deleted unless confirmed
     * @param requests if any, its alternatives. Resources among the attributes then go to each that lacks them
     */
    record SubmitReservation(
            Map<String, String> attributes,
            String destination,
            List<String> hosts,
            long waitSeconds,
            List<Map<String, String>> requests)
            implements Call {
        public SubmitReservation(
                Map<String, String> attributes, String destination, List<String> hosts, long waitSeconds) {
            this(attributes, destination, hosts, waitSeconds, List.of());
        }
    }

    /** The result is its id and the outcome, which is {@code ALTER REQUESTED} if none came within the wait. */
    record AlterReservation(String reservation, Map<String, String> changes, long waitSeconds) implements Call {}

    record DeleteReservation(String reservation) implements Call {}

    /** @param vnodes as {@code (n1:ncpus=2)+(n2:ncpus=2)} */
    record ConfirmReservation(String reservation, String vnodes) implements Call {}
}
