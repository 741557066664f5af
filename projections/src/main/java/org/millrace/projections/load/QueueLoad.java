package org.millrace.projections.load;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The unfinished jobs of one queue, or of all.
 *
 * @param states how many jobs there are with each letter
 */
public record QueueLoad(Amounts states, Amounts assigned) {
    static final QueueLoad NONE = new QueueLoad(Amounts.NONE, Amounts.NONE);

    private static final List<String> STATE_NAMES =
            List.of("Transit", "Queued", "Held", "Waiting", "Running", "Exiting", "Begun");

    public long totalJobs() {
        return states.byName().values().stream().mapToLong(Long::longValue).sum();
    }

    /** As PBS writes it, down to the blank at the end. */
    public String stateCount() {
        return STATE_NAMES.stream()
                .map(name -> name + ":" + states.of(name.substring(0, 1)) + " ")
                .collect(Collectors.joining());
    }

    QueueLoad plus(Footprint job, int times) {
        Amounts sums = assigned;
        for (Map.Entry<String, Long> amount : job.consumed().entrySet()) {
            sums = sums.plus(amount.getKey(), times * amount.getValue());
        }
        return new QueueLoad(states.plus(String.valueOf(job.state()), times), sums);
    }
}
