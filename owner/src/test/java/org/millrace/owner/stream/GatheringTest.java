package org.millrace.owner.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class GatheringTest {
    private static final long CROWD_TIME = Gathering.CROWD_TIME.toNanos();
    private static final long LENGTH = Gathering.LENGTH.toNanos();

    private final Gathering gathering = new Gathering();

    private void arrive(int jobs, long nowNanos) {
        for (int job = 0; job < jobs; job++) {
            gathering.noteArrival(nowNanos);
            gathering.beginIfCrowded(nowNanos);
        }
    }

    @Test
    void otherCommandsWaitTooUntilTheCrowdHasGone() {
        arrive(Gathering.CROWD_SIZE, 0);
        gathering.end();

        gathering.beginIfCrowded(CROWD_TIME - 1);
        assertThat(gathering.timeLeft(CROWD_TIME - 1)).contains(Gathering.LENGTH);
        gathering.end();

        gathering.beginIfCrowded(CROWD_TIME);
        assertThat(gathering.timeLeft(CROWD_TIME)).isEmpty();
    }

    @Test
    void jobsThatComeInSmallGroupsAreCommittedAtOnce() {
        arrive(Gathering.CROWD_SIZE - 1, 0);
        assertThat(gathering.timeLeft(0)).isEmpty();
        arrive(Gathering.CROWD_SIZE - 1, CROWD_TIME);
        assertThat(gathering.timeLeft(CROWD_TIME)).isEmpty();
    }

    @Test
    void aCrowdPutsTheCommitOffOnceHoweverLongItGoesOn() {
        arrive(Gathering.CROWD_SIZE, 0);
        assertThat(gathering.timeLeft(0)).contains(Gathering.LENGTH);

        arrive(1, LENGTH);
        arrive(1, LENGTH + 5);
        assertThat(gathering.timeLeft(LENGTH + 5)).contains(Duration.ZERO);

        gathering.end();
        assertThat(gathering.timeLeft(LENGTH + 5)).isEmpty();
    }
}
