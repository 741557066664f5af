package org.millrace.model.preemption;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.millrace.model.resource.ValueType;

/** {@code preempt_prio}, as in {@code express_queue, normal_jobs, fairshare+server_softlimits}: levels, highest first. */
public final class PreemptPrio {
    public static final String SETTING = "preempt_prio";

    /** Leaves room between two levels for the priorities of express queues. */
    private static final long STEP = 1L << 33;

    /** What may be true of a job. */
    public enum Mark {
        EXPRESS_QUEUE,
        /** None of the others is. */
        NORMAL_JOBS,
        /** Its entity has used more than its share. */
        FAIRSHARE,
        QUEUE_SOFTLIMITS,
        SERVER_SOFTLIMITS;

        static Optional<Mark> named(String word) {
            return Arrays.stream(values())
                    .filter(mark -> mark.name().equalsIgnoreCase(word))
                    .findFirst();
        }
    }

    private record Level(Set<Mark> marks, long height) {}

    /** Those that combine the most marks come first, since they are the better match. */
    private final List<Level> levels;

    private final long normalHeight;

    private PreemptPrio(List<Level> levels) {
        this.levels = levels.stream()
                .sorted(Comparator.comparingInt(level -> -level.marks().size()))
                .toList();
        normalHeight = match(Set.of(Mark.NORMAL_JOBS)).map(Level::height).orElse(0L);
    }

    public static Optional<PreemptPrio> parse(String text) {
        List<String> items = ValueType.items(text);
        List<Level> levels = new ArrayList<>();
        for (String item : items) {
            List<Optional<Mark>> marks =
                    Arrays.stream(item.split("\\+", -1)).map(Mark::named).toList();
            if (marks.contains(Optional.<Mark>empty())) {
                return Optional.empty();
            }
            levels.add(new Level(
                    marks.stream().flatMap(Optional::stream).collect(Collectors.toSet()),
                    STEP * (items.size() - levels.size())));
        }
        return Optional.of(new PreemptPrio(levels)).filter(any -> !levels.isEmpty());
    }

    public boolean mentions(Mark mark) {
        return levels.stream().anyMatch(level -> level.marks().contains(mark));
    }

    /** A job preempts those with a lower number. One whose marks match no level is a normal job. */
    public long heightOf(Set<Mark> marks, long queuePriority) {
        long amongExpress = Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, queuePriority));
        return match(marks)
                .map(level -> level.height() + (level.marks().contains(Mark.EXPRESS_QUEUE) ? amongExpress : 0))
                .orElse(normalHeight);
    }

    private Optional<Level> match(Set<Mark> marks) {
        return levels.stream().filter(level -> marks.containsAll(level.marks())).findFirst();
    }
}
