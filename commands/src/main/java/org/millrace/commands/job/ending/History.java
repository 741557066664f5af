package org.millrace.commands.job.ending;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.millrace.commands.job.state.JobState;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.config.Config;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow;

/** Purges finished jobs when the server's {@code job_history_duration} has passed. */
public final class History {
    /** With history off, a result stays this long, so that a blocked {@code qsub} can read it even after an outage. */
    private static final Duration WITHOUT_HISTORY = Duration.ofMinutes(2);

    private static final Duration LONGEST = Duration.ofDays(365_000);
    private static final int PURGED_AT_ONCE = 500;

    private History() {}

    public static Optional<Instant> due(JobState state, Config config) {
        return state.endTimes().earliest().map(ended -> ended.plus(retention(config)));
    }

    public static void purgeWhatIsDue(JobStep jobs) {
        Instant endedBy = jobs.now().minus(retention(jobs.config()));
        for (long number : jobs.state().endTimes().until(endedBy, PURGED_AT_ONCE)) {
            JobRow.Stub stub = jobs.state().stub(number).orElseThrow();
            jobs.emit(new JobEvent.Purged(stub.id(), stub.payload()));
        }
    }

    private static Duration retention(Config config) {
        if (!config.server().flag("job_history_enable")) {
            return WITHOUT_HISTORY;
        }
        long seconds = config.server().number("job_history_duration").orElseThrow();
        return Duration.ofSeconds(Math.min(seconds, LONGEST.toSeconds()));
    }
}
