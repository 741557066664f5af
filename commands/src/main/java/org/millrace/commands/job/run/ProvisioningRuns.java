package org.millrace.commands.job.run;

import java.util.Optional;
import org.millrace.commands.job.depend.Links;
import org.millrace.commands.job.ending.Endings;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.provision.ChangeCommand;
import org.millrace.schemas.provision.ChangeTicket;
import org.millrace.schemas.provision.ProvisionResult;
import org.millrace.schemas.scheduler.Allocation;

/** A run between its start and its script, while its vnodes are changed. No agent has it, so it can end at once. */
public final class ProvisioningRuns {
    private static final int MOST_FAILURES = 3;

    private ProvisioningRuns() {}

    static void begin(JobStep jobs, JobId job, Allocation allocation) {
        jobs.step()
                .send(Address.scheduler(allocation.partition()), new ChangeCommand.BeginChanges(job, allocation.id()));
    }

    public static void ready(JobStep jobs, JobCommand.NodesReady ready) {
        waiting(jobs, ready.job(), ready.ticket()).ifPresent(job -> {
            jobs.emit(new JobEvent.Provisioned(job.id(), ready.spool()));
            jobs.mail().began(job);
            Job whole = jobs.state().get(job.id().parent());
            if (whole.waits().linked() && !job.id().isSubjob()) {
                Links.notifyDependents(jobs, new JobCommand.NotifyDependents(whole.id(), null));
            }
        });
    }

    public static void failed(JobStep jobs, JobCommand.ProvisioningFailed failure) {
        waiting(jobs, failure.job(), failure.ticket()).ifPresent(job -> {
            int failures = job.progress().failedProvisions() + (failure.result() == ProvisionResult.FAILED ? 1 : 0);
            String note = "Job requeued: vnode " + failure.vnode() + " was not provisioned: " + failure.cause();
            Endings.stopProvisioning(jobs, job, failures % MOST_FAILURES, note);
            reasonToHold(failure, failures).ifPresent(reason -> Endings.holdUnstartable(jobs, job, reason));
        });
    }

    /** Puts the job back in its queue if it is being provisioned, and returns it as it then is. */
    public static Job stop(JobStep jobs, Job job, String note) {
        if (job.phase() != Phase.PROVISIONING) {
            return job;
        }
        Endings.stopProvisioning(jobs, job, job.progress().failedProvisions(), note);
        return jobs.state().get(job.id());
    }

    private static Optional<String> reasonToHold(JobCommand.ProvisioningFailed failure, int failures) {
        return switch (failure.result()) {
            case REFUSED -> Optional.of("job held, provisioning refused: " + failure.cause());
            case NO_HOOK -> Optional.of("job held, provisioning failed to start");
            case FAILED ->
                Optional.of("job held, too many failed attempts to provision")
                        .filter(reason -> failures >= MOST_FAILURES);
            case READY, DROPPED -> Optional.empty();
        };
    }

    private static Optional<Job> waiting(JobStep jobs, long number, ChangeTicket ticket) {
        return RunEnds.holderOf(jobs, number, ticket.partition(), ticket.allocation())
                .filter(job -> job.phase() == Phase.PROVISIONING);
    }
}
