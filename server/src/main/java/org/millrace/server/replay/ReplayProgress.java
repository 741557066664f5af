package org.millrace.server.replay;

import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.millrace.server.events.EventReader;

/** Says once a second how far a replay has come, over all its readers. */
final class ReplayProgress {
    private final Consumer<String> listener;
    private final long start = System.nanoTime();
    private final Map<EventReader, Long> percents = new HashMap<>();
    private long secondsTold;
    private long events;

    ReplayProgress(Consumer<String> listener) {
        this.listener = listener;
    }

    /** Called on the reader's own thread. */
    synchronized void add(EventReader reader, int applied) {
        events += applied;
        percents.put(reader, reader.percentRead());
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
        if (seconds > secondsTold) {
            secondsTold = seconds;
            listener.accept("Replayed " + events + " events, " + Collections.min(percents.values()) + "%");
        }
    }

    synchronized void finish() {
        listener.accept(
                String.format(Locale.ROOT, "Replayed %d events in %.1f s", events, (System.nanoTime() - start) / 1e9));
    }
}
