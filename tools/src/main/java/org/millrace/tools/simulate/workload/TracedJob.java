package org.millrace.tools.simulate.workload;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.millrace.model.access.Identity;
import org.millrace.model.resource.Durations;

/**
 * A job that once ran, as it is to be submitted again.
 *
 * @param submitQueue where it was sent, which may have routed it; empty for the default queue
 * @param queue where it ran; empty for the default queue
 * @param attributes by PBS name
 * @param requests its resource lists, each with a {@code select}
 * @param ranWith which of those took {@code runSeconds}, from 0
 */
public record TracedJob(
        Instant submitted,
        Identity owner,
        String submitQueue,
        String queue,
        Map<String, String> attributes,
        List<Map<String, String>> requests,
        int ranWith,
        long runSeconds) {
    /** The name of the simulated server, and the host of owners who have no other. */
    public static final String HOST = "simulation";

    /** Reservations are not replayed, so their jobs go to the default queue. */
    static String ordinary(String queue) {
        return queue.matches("[RSM]\\d+") ? "" : queue;
    }

    /** Its run time, or its walltime if that is shorter, becomes its walltime. */
    TracedJob withExactWalltime() {
        long exact = Math.min(runSeconds, walltimeOf(ranWith).orElse(runSeconds));
        List<Map<String, String>> changed = IntStream.range(0, requests.size())
                .<Map<String, String>>mapToObj(index -> {
                    Map<String, String> request = new HashMap<>(requests.get(index));
                    request.put("walltime", Long.toString(scaled(exact, index)));
                    return request;
                })
                .toList();
        return new TracedJob(submitted, owner, submitQueue, queue, attributes, changed, ranWith, exact);
    }

    /** With another alternative, it is taken to use the same part of its walltime. */
    public long runSecondsWith(int request) {
        return scaled(runSeconds, request);
    }

    private long scaled(long seconds, int request) {
        return walltimeOf(request)
                .flatMap(own -> walltimeOf(ranWith).map(ran -> Math.max(1, Math.round((double) seconds * own / ran))))
                .orElse(seconds);
    }

    private Optional<Long> walltimeOf(int request) {
        return Optional.ofNullable(requests.get(request).get("walltime"))
                .flatMap(Durations::parse)
                .filter(seconds -> seconds > 0);
    }
}
