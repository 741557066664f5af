package org.millrace.model.preemption;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.model.policy.PolicySettings;

/** {@code preempt_order}, as in {@code SCR 80 SC 50 S}: the methods to try, by how much of its time a job has left. */
public final class PreemptOrder {
    public static final String SETTING = "preempt_order";

    /** It applies while at most so much of a job's time is left. */
    private record Range(int percentLeft, List<Method> methods) {}

    private final List<Range> ranges;

    private PreemptOrder(List<Range> ranges) {
        this.ranges = ranges;
    }

    /** Empty unless it is methods, then pairs of a falling percentage and methods. */
    public static Optional<PreemptOrder> parse(String text) {
        String[] words = text.strip().split("\\s+", -1);
        if (words.length % 2 == 0) {
            return Optional.empty();
        }
        List<Range> ranges = new ArrayList<>();
        int above = 101;
        for (int word = 0; word < words.length; word += 2) {
            String percent = word == 0 ? "100" : words[word - 1];
            List<Method> methods = words[word]
                    .chars()
                    .mapToObj(letter -> Method.of((char) letter))
                    .flatMap(Optional::stream)
                    .distinct()
                    .toList();
            if (!percent.matches("\\d{1,3}")
                    || Integer.parseInt(percent) >= above
                    || methods.isEmpty()
                    || methods.size() != words[word].length()) {
                return Optional.empty();
            }
            above = Integer.parseInt(percent);
            ranges.add(new Range(above, methods));
        }
        return Optional.of(new PreemptOrder(ranges));
    }

    public static PreemptOrder of(PolicySettings settings) {
        return settings.text(SETTING).flatMap(PreemptOrder::parse).orElseThrow();
    }

    /**
     * The first method that a job supports, if any.
     *
     * @param walltime in seconds; a job without one always has all its time left
     */
    public Optional<Method> methodFor(boolean rerunnable, @Nullable Long walltime, Duration ran) {
        double percentLeft = walltime == null ? 100 : 100 - 100.0 * ran.toSeconds() / Math.max(1, walltime);
        Range current = ranges.get(0);
        for (Range range : ranges) {
            current = (long) percentLeft <= range.percentLeft() ? range : current;
        }
        for (Method method : current.methods()) {
            if (method.suits(rerunnable)) {
                return Optional.of(method);
            }
        }
        return Optional.empty();
    }
}
