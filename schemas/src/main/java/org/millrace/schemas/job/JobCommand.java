package org.millrace.schemas.job;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.UserCommand;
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
     */
    record Delete(JobRef job, boolean force, boolean purge) implements FromUser {}

    /** @param types letters from "uos" */
    record Hold(JobRef job, String types) implements FromUser {}

    record Release(JobRef job, String types) implements FromUser {}

    /** @param changes by PBS name, with resources as {@code Resource_List.NAME}; an empty value unsets */
    record Alter(JobRef job, SortedMap<String, String> changes) implements FromUser {}

    record Move(JobRef job, String queue) implements FromUser {}

    /** Swaps two jobs' places in their queue. */
    record Order(JobRef job, JobRef other) implements FromUser {}

    /** @param signal a name, with or without SIG, or a number */
    record Signal(JobRef job, String signal) implements FromUser {}

    /** Adds a line to a running job's output. */
    record Message(JobRef job, boolean toOutput, boolean toError, String text) implements FromUser {}

    record Rerun(JobRef job, boolean force) implements FromUser {}

    /** @param vnodes where to run it, as {@code (n1:ncpus=2)+(n2:ncpus=2)}; null lets the scheduler choose */
    record RunNow(JobRef job, @Nullable String vnodes) implements FromUser {}

    /** Gives back vnodes of a running job: those named, or with none named all but its first host's. */
    record ReleaseNodes(JobRef job, List<String> vnodes) implements FromUser {}

    // From admission

    /** @param counted what admission has counted for the job against queued limits */
    record Create(JobId job, Identity owner, JobSpec spec, String payload, Tally counted) implements JobCommand {}

    /**
     * Approves a review of the job at this version.
     *
     * @param review what was asked, so that it can be asked again if the job has changed since
     * @param counted the differences that admission has already added to its counts
     */
    record Revise(AdmissionCommand.Review review, JobSpec spec, List<Tally> counted) implements JobCommand {}

    /** No destination of the job's routing queue takes it. If {@code retry}, one may later. */
    record RouteRefused(JobId job, long version, boolean retry, String reason) implements JobCommand {}

    // From a scheduler

    /**
     * Proposes starts for the job at this version: one, or for an array one for each of its next waiting subjobs.
     * Every allocation comes back through {@link SchedulerCommand.Free}, at once if the proposal is refused.
     *
     * @param forced asked for by {@code qrun}, so it uses none of the starts that were offered
     */
    record Start(JobId job, long version, List<Allocation> allocations, boolean forced) implements JobCommand {}

    /** A vnode of this allocation has been down for longer than {@code node_fail_requeue}. */
    record NodeFailed(long job, String partition, long allocation, String vnode) implements JobCommand {}

    // From agents

    record EndRun(String host, RunEnd end) implements JobCommand {}

    /** The run has been given its notices up to this number. */
    record ConfirmNotices(String host, RunId run, int through) implements JobCommand {}
}
