package org.millrace.projections.why;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.model.status.Explanation;
import org.millrace.model.status.Explanation.Cause;

/** An explanation in the making. The first obstacle that is noted goes into its summary. */
final class Findings {
    /** @param clause follows "because" */
    record Obstacle(Cause cause, String clause) {}

    private final Instant asOf;
    private final List<String> lines = new ArrayList<>();
    private final List<Explanation.Alternative> alternatives = new ArrayList<>();
    private @Nullable Obstacle foremost;
    private Explanation.@Nullable Rank rank;
    private Explanation.@Nullable Start start;

    Findings(Instant asOf) {
        this.asOf = asOf;
    }

    void obstacle(Cause cause, String clause) {
        if (foremost == null) {
            foremost = new Obstacle(cause, clause);
        } else {
            line("Besides, " + clause + ".");
        }
    }

    void line(String sentence) {
        lines.add(sentence);
    }

    void add(Explanation.Alternative alternative) {
        alternatives.add(alternative);
    }

    void rank(Explanation.Rank found) {
        rank = found;
    }

    void start(Explanation.Start found) {
        start = found;
    }

    Optional<Obstacle> foremost() {
        return Optional.ofNullable(foremost);
    }

    Optional<Explanation.Start> start() {
        return Optional.ofNullable(start);
    }

    Explanation summedUp(String job, String summary) {
        return new Explanation(
                job,
                asOf.getEpochSecond(),
                foremost().map(Obstacle::cause).orElse(Cause.NOTHING),
                summary,
                List.copyOf(lines),
                rank,
                start,
                List.copyOf(alternatives));
    }
}
