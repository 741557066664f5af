package org.millrace.server;

import java.util.List;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;

/** Ends the jobs that are running, before a cluster stops. */
final class RunningJobs {
    private RunningJobs() {}

    /** @param requeue jobs that may be rerun are queued again instead of deleted */
    static void end(Ifl pbs, boolean requeue) {
        Query query = Query.all(ObjectKind.JOB)
                .showing(List.of("job_state"))
                .with(Query.Option.SUBJOBS)
                .where(Criterion.is("job_state", "RS"));
        List<String> running =
                pbs.query(query).orThrow().stream().map(Status::name).toList();
        pbs.deleteJobs(running.stream()
                .filter(job -> !requeue || mustBeDeleted(pbs, job))
                .toList());
    }

    private static boolean mustBeDeleted(Ifl pbs, String job) {
        try {
            pbs.rerunJob(job);
            return false;
        } catch (PbsException refusal) {
            return refusal.error() == PbsError.NOT_RERUNNABLE;
        }
    }
}
