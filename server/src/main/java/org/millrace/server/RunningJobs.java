package org.millrace.server;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;

/** Ends the jobs that are running, before a cluster stops. */
final class RunningJobs {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private RunningJobs() {}

    static void endAll(Ifl pbs) {
        Query query = Query.all(ObjectKind.JOB)
                .showing(List.of("job_state"))
                .with(Query.Option.SUBJOBS)
                .where(Criterion.is("job_state", "RES"));
        List<String> running =
                pbs.query(query).orThrow().stream().map(Status::name).toList();
        Map<String, PbsException> endedMeanwhile = pbs.deleteJobs(running);
        Instant deadline = Instant.now().plus(PATIENCE);
        running.stream()
                .filter(job -> !endedMeanwhile.containsKey(job))
                .forEach(job -> pbs.awaitJob(job, "FX", Duration.between(Instant.now(), deadline)));
    }
}
