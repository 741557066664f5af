package org.millrace.server.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;

/**
 * The submissions that some gateway has written to admission's input, and whose answers are not yet in the read model.
 * Any of them may have been promised to its caller, so a read waits for them.
 */
public final class OpenSubmissions {
    private static final String HEADER = "millrace-submission";

    /** Stands for all that were written before this server began to look. */
    private static final RequestName EARLIER = new RequestName("", "");

    /** Each with its place in the order in which they were seen. */
    private final Map<RequestName, Long> open = new LinkedHashMap<>(Map.of(EARLIER, 0L));

    private final Map<String, Integer> countOfUser = new HashMap<>(Map.of(EARLIER.user(), 1));
    private final Predicate<RequestName> isAnswered;
    private long lastPlace;

    OpenSubmissions(Predicate<RequestName> isAnswered) {
        this.isAnswered = isAnswered;
    }

    /** Marks a command as one whose caller may be given a promise. */
    public static Header mark(RequestName request) {
        return new RecordHeader(HEADER, (request.user() + '\0' + request.requestId()).getBytes(UTF_8));
    }

    /** Of a record in admission's input. Its answer may have been read first, since that is in another partition. */
    synchronized void seen(Headers command) {
        Header mark = command.lastHeader(HEADER);
        String[] name = mark == null || mark.value() == null ? null : new String(mark.value(), UTF_8).split("\0", 2);
        if (name != null && name.length == 2) {
            RequestName request = new RequestName(name[0], name[1]);
            if (!isAnswered.test(request) && open.putIfAbsent(request, ++lastPlace) == null) {
                countOfUser.merge(request.user(), 1, Integer::sum);
            }
        }
    }

    synchronized void answered(RequestName request) {
        OptionalLong oldest = oldestPlace();
        close(request);
        if (!oldest.equals(oldestPlace())) {
            notifyAll();
        }
    }

    private void close(RequestName request) {
        if (open.remove(request) != null) {
            countOfUser.computeIfPresent(request.user(), (user, count) -> count == 1 ? null : count - 1);
        }
    }

    public synchronized int countOf(String user) {
        return countOfUser.getOrDefault(user, 0);
    }

    public synchronized int count() {
        return open.size();
    }

    public synchronized long lastPlace() {
        return lastPlace;
    }

    public synchronized boolean isClosedThrough(long place) {
        return oldestPlace().orElse(Long.MAX_VALUE) > place;
    }

    /** For one who knows by other means that these have all been decided. */
    public synchronized void closeThrough(long place) {
        open.entrySet().stream()
                .takeWhile(seen -> seen.getValue() <= place)
                .map(Map.Entry::getKey)
                .toList()
                .forEach(this::close);
        notifyAll();
    }

    /** Waits for those that are open now. False if some still are after the time. */
    synchronized boolean awaitClosed(Duration patience) {
        long place = lastPlace;
        long deadline = System.nanoTime() + patience.toNanos();
        try {
            while (!isClosedThrough(place) && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        return isClosedThrough(place);
    }

    private OptionalLong oldestPlace() {
        return open.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(open.values().iterator().next());
    }
}
