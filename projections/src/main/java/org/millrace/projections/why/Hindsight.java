package org.millrace.projections.why;

import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Explanation;
import org.millrace.model.status.Explanation.Cause;

/** Joins what is said of a job that waits no longer to what would have been said while it did. */
public final class Hindsight {
    private static final Map<Cause, String> AWAITED = Map.ofEntries(
            Map.entry(Cause.HOLD, "the release of a hold"),
            Map.entry(Cause.DEPENDENCY, "other jobs that it depended on"),
            Map.entry(Cause.EXECUTION_TIME, "the time that it had asked for"),
            Map.entry(Cause.ROUTING, "a queue to take it"),
            Map.entry(Cause.HOOK, "a runjob hook"),
            Map.entry(Cause.STOPPED, "its queue or scheduler to be started"),
            Map.entry(Cause.LIMIT, "room under a limit"),
            Map.entry(Cause.WINDOW, "a time window or reservation"),
            Map.entry(Cause.RESOURCES, "resources"),
            Map.entry(Cause.ORDER, "its turn"),
            Map.entry(Cause.PROVISIONING, "provisioning"),
            Map.entry(Cause.SUSPENSION, "its resumption"),
            Map.entry(Cause.NEVER, "something that the cluster did not offer"));

    private Hindsight() {}

    public static Explanation of(Explanation now, Explanation then) {
        List<String> lines = new ArrayList<>(now.lines());
        lines.add("As it stood at " + Phrases.time(Instant.ofEpochSecond(then.asOf()), ZoneId.systemDefault()) + ":");
        Stream.concat(Stream.of(then.summary()), then.lines().stream()).forEach(line -> lines.add("  " + line));
        String summary = Optional.ofNullable(AWAITED.get(then.cause()))
                .map(awaited -> now.summary().replaceFirst("\\.$", ", having last waited for " + awaited + "."))
                .orElse(now.summary());
        return new Explanation(
                now.job(), then.asOf(), then.cause(), summary, lines, then.rank(), null, then.alternatives());
    }

    /** For when the past cannot be reached. */
    public static Explanation without(Explanation now, PbsException failure) {
        List<String> lines = new ArrayList<>(now.lines());
        lines.add("What held it cannot be told: " + failure.getMessage()
                + (failure.advice().isEmpty() ? "" : "; " + failure.advice()) + ".");
        return new Explanation(now.job(), now.asOf(), now.cause(), now.summary(), lines, null, null, List.of());
    }
}
