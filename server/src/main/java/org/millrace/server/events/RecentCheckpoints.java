package org.millrace.server.events;

import java.lang.ref.SoftReference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.millrace.projections.Checkpoint;
import org.millrace.schemas.snapshot.SnapshotHeader;

/**
 * A few states that the read model has been in, so that the recent past is never many events away. They keep alive
 * what has changed since, so they are let go if the heap runs short.
 */
public final class RecentCheckpoints {
    private static final int EVENTS_APART = 20_000;

    /** The latest past is asked about most, so it has checkpoints in between. */
    private static final int EVENTS_APART_LATELY = 1000;

    /** In a flood, those in between would only keep garbage alive. */
    private static final Duration LEAST_PAUSE_LATELY = Duration.ofSeconds(3);

    private static final int MOST = 40;

    /** It is chosen without being touched, since a soft reference that is used is kept for longer. */
    private record Kept(Instant latestEventAt, long events, SoftReference<Checkpoint> checkpoint) {}

    private final Deque<Kept> kept = new ArrayDeque<>();
    private final Deque<Kept> between = new ArrayDeque<>();

    /** Only the thread that applies events uses these three. */
    private int eventsSinceKept;

    private int eventsSinceAny;
    private Instant lastTakenAt = Instant.EPOCH;

    void countEvent() {
        eventsSinceKept++;
        eventsSinceAny++;
    }

    void addIfDue(Supplier<Checkpoint> latest, Instant now) {
        if (eventsSinceKept >= EVENTS_APART) {
            eventsSinceKept = 0;
            addTo(kept, latest.get());
        } else if (eventsSinceAny >= EVENTS_APART_LATELY && now.isAfter(lastTakenAt.plus(LEAST_PAUSE_LATELY))) {
            addTo(between, latest.get());
        } else {
            return;
        }
        eventsSinceAny = 0;
        lastTakenAt = now;
    }

    public void add(Checkpoint checkpoint) {
        addTo(kept, checkpoint);
    }

    private synchronized void addTo(Deque<Kept> series, Checkpoint checkpoint) {
        series.add(new Kept(checkpoint.latestEventAt(), checkpoint.events(), new SoftReference<>(checkpoint)));
        if (series.size() > MOST) {
            series.remove();
        }
    }

    /** Of those with no event after this time, the one with the most. */
    public synchronized Optional<Checkpoint> nearestBefore(Instant time) {
        return Stream.concat(kept.stream(), between.stream())
                .filter(each -> !each.latestEventAt().isAfter(time))
                .sorted(Comparator.comparingLong(Kept::events).reversed())
                .map(each -> each.checkpoint().get())
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Drops those from which events may have been trimmed. */
    public synchronized void forgetBefore(SnapshotHeader oldest) {
        Stream.of(kept, between).forEach(series -> series.removeIf(each -> each.events() < oldest.events()));
    }
}
