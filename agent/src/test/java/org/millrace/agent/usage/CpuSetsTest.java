package org.millrace.agent.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CpuSetsTest {
    private static final List<Integer> FOUR = List.of(0, 2, 1, 3);

    @Test
    void nodesThatOfferMoreThanTheMachineHasConfineNothing() {
        assertThat(CpuSets.share(FOUR, 1, 2, Optional.of(2))).containsExactly(1, 3);
        assertThat(CpuSets.share(FOUR, 0, 1, Optional.empty())).isEqualTo(FOUR);
        assertThat(CpuSets.share(FOUR, 0, 4, Optional.of(4))).isEmpty();
        assertThat(CpuSets.share(FOUR, 0, 2, Optional.empty())).isEmpty();
    }

    @Test
    void aRunGetsAllThatItAsksForOrNone() {
        CpuSets cpus = new CpuSets(FOUR);
        assertThat(cpus.take("a", 3)).containsExactly(0, 2, 1);
        assertThat(cpus.take("b", 2)).isEmpty();
        cpus.giveBack("a");
        assertThat(cpus.take("c", 2)).containsExactly(0, 2);
    }

    @Test
    void aSuspendedRunsAreGivenOutLast() {
        CpuSets cpus = new CpuSets(FOUR);
        cpus.take("a", 2);
        cpus.suspend("a");
        assertThat(cpus.take("b", 2)).containsExactly(1, 3);
        assertThat(cpus.take("c", 1)).containsExactly(0);

        cpus.giveBack("b");
        cpus.resume("a");
        assertThat(cpus.of("a")).containsExactly(2, 1);
    }
}
