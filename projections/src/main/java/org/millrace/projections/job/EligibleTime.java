package org.millrace.projections.job;

import java.time.Duration;
import java.time.Instant;
import org.millrace.model.resource.Durations;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEnd;

/** How long a job has waited since it became free to run. The count stops when it starts or ends. */
final class EligibleTime {
    private EligibleTime() {}

    static String of(Job job, Instant now) {
        Instant since = job.times().eligible();
        Instant started = job.phase().letter() == 'Q' ? null : job.progress().startedAt();
        Instant until = started != null ? started : job.end().map(JobEnd::at).orElse(now);
        return Durations.format(
                since == null ? 0 : Math.max(0, Duration.between(since, until).toSeconds()));
    }
}
