package org.millrace.scheduler.calendar;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.millrace.model.calendar.Span;
import org.millrace.model.calendar.TimeWindows;
import org.millrace.model.config.Config;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.policy.PolicySettings;
import org.millrace.scheduler.ledger.Walltimes;
import org.millrace.schemas.scheduler.WaitReason;

/** When each queue's jobs may start, going by its {@code time_window} and by dedicated time. */
public final class Hours {
    private static final int MOST_CHANGES_FOLLOWED = 1000;
    private static final int STRETCHES_KEPT = 4096;

    /** A window stays open, or closed, until then. */
    private record Stretch(boolean open, Instant until) {}

    /** What keeps a job from starting, if anything does, and until when that is so. */
    private record Verdict(Optional<WaitReason.Rule> obstacle, Instant until) {}

    private final TimeWindows windows;
    private final Bookings bookings;
    private final SortedMap<String, String> windowOfQueue = new TreeMap<>();
    private final Optional<String> dedicatedTime;
    private final String dedicatedPrefix;
    private final Map<String, NavigableMap<Instant, Stretch>> stretches = new HashMap<>();

    public Hours(Config config, PolicySettings settings, Bookings bookings) {
        this.windows = TimeWindows.of(config);
        this.bookings = bookings;
        config.all(ObjectKind.QUEUE)
                .forEach(queue ->
                        queue.text("time_window").ifPresent(window -> windowOfQueue.put(queue.name(), window)));
        dedicatedTime = settings.text("dedicated_time");
        dedicatedPrefix = settings.text("dedicated_prefix").orElseThrow();
    }

    public boolean looksAtWalltime() {
        return dedicatedTime.isPresent();
    }

    /** When one of the windows may next open or close. Empty if there are none. */
    public Optional<Instant> nextChange(Instant now) {
        return Stream.concat(windowOfQueue.values().stream(), dedicatedTime.stream())
                .distinct()
                .map(window -> windows.nextChange(window, now))
                .min(Comparator.naturalOrder());
    }

    /** Why a job of this queue and length may not start at that time, unless it may. */
    public Optional<WaitReason> check(String queue, Instant start, Duration length) {
        if (dedicatedTime.isEmpty() && windowOfQueue.isEmpty()) {
            return Optional.empty();
        }
        return judge(queue, start, length).obstacle().map(rule -> WaitReason.ofLimit(rule, queue, "", ""));
    }

    /** The next span, from this time on, at any moment of which such a job may start. Empty if none is in sight. */
    public Optional<Span> nextChance(String queue, Instant from, Duration length) {
        Instant time = from;
        for (int change = 0; change < MOST_CHANGES_FOLLOWED && time.isBefore(Span.END_OF_TIME); change++) {
            Verdict verdict = judge(queue, time, length);
            if (verdict.obstacle().isEmpty()) {
                return Optional.of(new Span(time, verdict.until()));
            }
            time = verdict.until();
        }
        return Optional.empty();
    }

    private Verdict judge(String queue, Instant start, Duration length) {
        String window = windowOfQueue.get(queue);
        Stretch own = window == null ? new Stretch(true, Span.END_OF_TIME) : stretchAt(window, start);
        if (!own.open()) {
            return new Verdict(Optional.of(WaitReason.Rule.QUEUE_WINDOW), own.until());
        }
        // A reservation has been promised its time, whatever was set later.
        if (dedicatedTime.isEmpty() || bookings.confines(queue)) {
            return new Verdict(Optional.empty(), own.until());
        }
        Stretch dedicated = stretchAt(dedicatedTime.get(), start);
        if (dedicated.open() != queue.startsWith(dedicatedPrefix)) {
            return new Verdict(Optional.of(WaitReason.Rule.DEDICATED_TIME), dedicated.until());
        }
        boolean mayOverstay = dedicated.open() && length.compareTo(Walltimes.ENDLESS) >= 0;
        Instant tooLate = mayOverstay
                ? dedicated.until()
                : dedicated.until().minus(length).plusMillis(1);
        return start.isBefore(tooLate)
                ? new Verdict(Optional.empty(), tooLate.isBefore(own.until()) ? tooLate : own.until())
                : new Verdict(Optional.of(WaitReason.Rule.CROSSES_DEDICATED_TIME), dedicated.until());
    }

    private Stretch stretchAt(String window, Instant time) {
        NavigableMap<Instant, Stretch> known = stretches.computeIfAbsent(window, first -> new TreeMap<>());
        Map.Entry<Instant, Stretch> earlier = known.floorEntry(time);
        if (earlier != null && time.isBefore(earlier.getValue().until())) {
            return earlier.getValue();
        }
        boolean open = windows.isOpen(window, time);
        Optional<Instant> change = open ? windows.nextClosing(window, time) : windows.nextOpening(window, time);
        Stretch stretch = new Stretch(open, change.orElse(Span.END_OF_TIME));
        if (known.size() >= STRETCHES_KEPT) {
            known.clear();
        }
        known.put(time, stretch);
        return stretch;
    }

    /** A window with no change in sight may have one beyond, so what was worked out is dropped from time to time. */
    public void forget() {
        stretches.clear();
    }
}
