package org.millrace.commands.job.ending;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.job.run.ProvisioningRuns;
import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.JobStep;
import org.millrace.commands.job.step.Sweeps;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.job.Deletion;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEnd;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow;

/** Ends jobs before their time: for {@code qdel}, and for the server when a job can never run. */
public final class Deletions {
    /** 256 plus SIGKILL. */
    private static final int KILLED = 265;

    private Deletions() {}

    public static void delete(JobStep jobs, JobCommand.Delete command) {
        JobRef ref = command.job();
        if (command.purge() && purgeFinished(jobs, ref)) {
            return;
        }
        Job job = command.purge() ? Access.whole(jobs, ref) : Access.jobOrArray(jobs, ref);
        Deletion deletion = new Deletion(jobs.step().caller().toString(), command.purge());
        if (!command.noMail() && job.progress().deletion() == null) {
            jobs.mail()
                    .deleted(
                            job,
                            ref.subjobs() == null ? "Job" : "Subjobs " + ref.subjobs(),
                            jobs.step().caller());
        }
        if (ref.subjobs() != null) {
            if (!deleteSubjobs(jobs, job, Access.indices(ref), deletion.by(), command.force())) {
                throw PbsError.JOB_FINISHED.exception();
            }
        } else if (job.id().array()) {
            request(jobs, job, deletion);
            deleteSubjobs(jobs, job, null, deletion.by(), command.force());
        } else {
            deleteOne(jobs, job, deletion, command.force());
        }
    }

    /** Gives up a job that has no run, or an array, saying why in its comment. */
    public static void abort(JobStep jobs, Job job, String reason) {
        String server = "Server@" + jobs.config().serverName();
        if (job.id().array() && job.hasStarted()) {
            request(jobs, job, new Deletion(server, false));
            deleteSubjobs(jobs, job, null, server, false);
            return;
        }
        if (job.id().array()) {
            jobs.emit(new JobEvent.SubjobsDeleted(job.id(), null, job.unfinished(), server));
        }
        Endings.finish(jobs, job, JobEnd.unreported(JobEnd.Cause.ABORTED, null, jobs.now(), reason));
    }

    /** Deletes a job, array or subjob as {@code qdel} would, whatever it is doing. */
    public static void deleteForServer(JobStep jobs, Job job) {
        Deletion deletion = new Deletion("Server@" + jobs.config().serverName(), false);
        if (job.id().isArrayParent()) {
            request(jobs, job, deletion);
            deleteSubjobs(jobs, job, null, deletion.by(), false);
        } else {
            deleteOne(jobs, job, deletion, false);
        }
    }

    private static boolean purgeFinished(JobStep jobs, JobRef ref) {
        Optional<JobRow.Stub> finished = Access.inHistory(jobs, ref).filter(stub -> ref.subjobs() == null);
        finished.ifPresent(stub -> {
            Access.require(jobs.config(), jobs.step().caller(), stub.owner());
            jobs.emit(new JobEvent.Purged(stub.id(), stub.payload()));
        });
        return finished.isPresent();
    }

    private static void deleteOne(JobStep jobs, Job found, Deletion deletion, boolean force) {
        Job job = ProvisioningRuns.stop(jobs, found, "");
        request(jobs, job, deletion);
        if (job.run().isEmpty() || force) {
            Integer status = job.run().isEmpty() ? null : KILLED;
            Endings.finish(
                    jobs, jobs.state().get(job.id()), JobEnd.unreported(JobEnd.Cause.DELETED, status, jobs.now(), ""));
        }
    }

    /** Asking again changes nothing, unless it now asks for a purge too. */
    private static void request(JobStep jobs, Job job, Deletion deletion) {
        Deletion earlier = job.progress().deletion();
        if (earlier == null || (deletion.purge() && !earlier.purge())) {
            jobs.emit(new JobEvent.DeletionRequested(job.id(), deletion));
        }
    }

    /** False if all of them had finished. */
    private static boolean deleteSubjobs(JobStep jobs, Job array, @Nullable IndexSet among, String by, boolean force) {
        int unstarted = jobs.state().subjobs().unstarted(array, among).size();
        if (unstarted > 0) {
            jobs.emit(new JobEvent.SubjobsDeleted(array.id(), among, unstarted, by));
        }
        boolean anyExpanded = sweep(jobs, new JobCommand.ContinueDelete(Sweeps.begin(jobs, array, among), by, force));
        Endings.finishIfEmpty(jobs, array.id());
        return unstarted > 0 || anyExpanded;
    }

    public static boolean sweep(JobStep jobs, JobCommand.ContinueDelete command) {
        return Sweeps.advance(
                jobs,
                command.sweep(),
                subjob -> true,
                subjob -> deleteOne(jobs, subjob, new Deletion(command.by(), false), command.force()),
                rest -> new JobCommand.ContinueDelete(rest, command.by(), command.force()));
    }
}
