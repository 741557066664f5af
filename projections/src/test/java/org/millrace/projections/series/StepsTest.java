package org.millrace.projections.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class StepsTest {
    private static final long STEP = Resolution.FIVE_SECONDS.millis();

    private record Change(long at, long amount) {}

    @Property(seed = "5", tries = 50)
    void aMeanIsTheTimeWeightedLevelInWhateverOrderChangesCame(@ForAll long seed) {
        Random random = new Random(seed);
        List<Change> changes = Stream.generate(() -> new Change(100L * random.nextInt(500), random.nextInt(21) - 10))
                .limit(30)
                .toList();
        Steps steps = new Steps(Resolution.FIVE_SECONDS);
        changes.forEach(change -> steps.add(each(change.amount()), change.at()));

        double[] means = steps.means(each(levelAt(Long.MAX_VALUE, changes)), 2, 5)[0];

        for (int index = 0; index < 5; index++) {
            double sum = 0;
            for (long at = (2 + index) * STEP; at < (3 + index) * STEP; at += 100) {
                sum += levelAt(at, changes);
            }
            assertThat(means[index]).isCloseTo(sum * 100 / STEP, within(1e-9));
        }
    }

    @Test
    void oldStepsAreForgottenAndTheRestStayRight() {
        Steps steps = new Steps(Resolution.FIVE_SECONDS);
        for (int step = 0; step < 5000; step++) {
            steps.add(each(1), step * STEP);
        }

        assertThat(steps.items("any")).hasSize(Resolution.STEPS_KEPT + 1);
        assertThat(steps.means(each(5000), 3499, Resolution.STEPS_KEPT)[0])
                .startsWith(3500, 3501)
                .endsWith(4999);
    }

    @Test
    void theFinestResolutionThatReachesIsChosen() {
        assertThat(Stream.of(0, 2, 3, 24, 168, 720, 100_000).map(hours -> Resolution.covering(Duration.ofHours(hours))))
                .containsExactly(
                        Resolution.FIVE_SECONDS,
                        Resolution.FIVE_SECONDS,
                        Resolution.MINUTE,
                        Resolution.MINUTE,
                        Resolution.TEN_MINUTES,
                        Resolution.HOUR,
                        Resolution.DAY);
    }

    private static long levelAt(long at, List<Change> changes) {
        return changes.stream()
                .filter(change -> change.at() <= at)
                .mapToLong(Change::amount)
                .sum();
    }

    private static long[] each(long amount) {
        long[] amounts = new long[Measure.COUNT];
        Arrays.fill(amounts, amount);
        return amounts;
    }
}
