package org.millrace.schemas.suspension;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run's latest suspension, as its ledger has it.
 *
 * @param number that its shard gave it
 * @param retained the consumables that the run kept
 * @param since when it began or, once it is over, ended
 * @param earlierMillis how long the run stood still before then
 * @param expectedEnd when there should be room to resume; null if that is not in sight
 */
public record Pause(
        int number,
        Cause cause,
        State state,
        List<String> retained,
        Instant since,
        long earlierMillis,
        @Nullable Instant expectedEnd) {

    public enum State {
        /** Until a signal comes. */
        HELD,
        RESUMABLE,
        /** Resumable, once admission's pools have changed. */
        DENIED,
        /** All is set aside again, and admission has been asked for the pools. */
        ASKING,
        OVER
    }

    /** Whether the run holds only what it retained. */
    public boolean hasReleased() {
        return state != State.ASKING && state != State.OVER;
    }

    public Pause in(State next) {
        return new Pause(number, cause, next, retained, since, earlierMillis, null);
    }

    public Pause expectedToEnd(@Nullable Instant at) {
        return new Pause(number, cause, state, retained, since, earlierMillis, at);
    }

    public Pause endedAt(Instant at) {
        return new Pause(number, cause, State.OVER, List.of(), at, millisBy(at), null);
    }

    /** How long the run has stood still in all, by a time that is not before {@code since}. */
    public long millisBy(Instant time) {
        return earlierMillis
                + (state == State.OVER
                        ? 0
                        : Math.max(0, Duration.between(since, time).toMillis()));
    }
}
