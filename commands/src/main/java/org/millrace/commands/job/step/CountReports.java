package org.millrace.commands.job.step;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.commands.job.state.JobState;
import org.millrace.model.config.Config;
import org.millrace.owner.Step;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobEvent;

/** Keeps admission's counts of queued jobs equal to what the shard holds. */
public final class CountReports {
    /** With no limit to enforce, differences are gathered for this long. Most cancel out or merge meanwhile. */
    private static final Duration GATHERING = Duration.ofMillis(800);

    private static final int HOLDERS_AT_ONCE = 200;

    private CountReports() {}

    public static Optional<Instant> due(JobState state, Config config) {
        return state.unreported().since().map(since -> config.hasQueuedLimits() ? since : since.plus(GATHERING));
    }

    static void reportIfDue(JobState state, Step step) {
        if (due(state, step.config()).filter(due -> !due.isAfter(step.now())).isPresent()) {
            List<Tally> differences = state.unreported().first(HOLDERS_AT_ONCE);
            step.emit(new JobEvent.CountsReported(differences.size()));
            step.send(Address.ADMISSION, new AdmissionCommand.Recount(differences));
        }
    }

    /** Admission has {@code counted} some changes ahead of the shard, and the {@code actual} ones are now known. */
    public static void correct(Step step, List<Tally> counted, List<Tally> actual) {
        if (counted.equals(actual)) {
            return;
        }
        Map<Tally.Holder, Tally> byHolder = new LinkedHashMap<>();
        Stream.concat(actual.stream(), counted.stream().map(Tally::negated))
                .forEach(tally -> byHolder.merge(tally.holder(), tally, Tally::plus));
        List<Tally> differences =
                byHolder.values().stream().filter(tally -> !tally.isZero()).toList();
        if (!differences.isEmpty()) {
            step.send(Address.ADMISSION, new AdmissionCommand.Recount(differences));
        }
    }
}
