package org.millrace.server.events;

import java.lang.ref.SoftReference;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.millrace.projections.Checkpoint;
import org.millrace.schemas.snapshot.SnapshotHeader;

/**
 * A few states that the read model has been in, so that the recent past is never many events away. They keep alive
 * what has changed since, so they are let go if the heap runs short.
 */
public final class RecentCheckpoints {
    private static final int EVENTS_APART = 20_000;
    private static final int MOST = 40;

    /** It is chosen without being touched, since a soft reference that is used is kept for longer. */
    private record Kept(Instant latestEventAt, long events, SoftReference<Checkpoint> checkpoint) {}

    private final Deque<Kept> kept = new ArrayDeque<>();

    /** Only the thread that applies events uses it. */
    private int eventsSinceLast;

    void countEvent() {
        eventsSinceLast++;
    }

    void addIfDue(Supplier<Checkpoint> latest) {
        if (eventsSinceLast >= EVENTS_APART) {
            eventsSinceLast = 0;
            add(latest.get());
        }
    }

    public synchronized void add(Checkpoint checkpoint) {
        kept.add(new Kept(checkpoint.latestEventAt(), checkpoint.events(), new SoftReference<>(checkpoint)));
        if (kept.size() > MOST) {
            kept.remove();
        }
    }

    /** Of those with no event after this time, the one with the most. */
    public synchronized Optional<Checkpoint> nearestBefore(Instant time) {
        return kept.stream()
                .filter(each -> !each.latestEventAt().isAfter(time))
                .sorted(Comparator.comparingLong(Kept::events).reversed())
                .map(each -> each.checkpoint().get())
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Drops those from which events may have been trimmed. */
    public synchronized void forgetBefore(SnapshotHeader oldest) {
        kept.removeIf(each -> each.events() < oldest.events());
    }
}
