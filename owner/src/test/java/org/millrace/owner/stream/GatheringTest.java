package org.millrace.owner.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class GatheringTest {
    private static final long CROWD = Gathering.CROWD.toNanos();
    private static final long LENGTH = Gathering.LENGTH.toNanos();

    private final Gathering gathering = new Gathering();

    private void promise(long nowNanos) {
        gathering.notePromise(nowNanos);
        gathering.beginIfCrowded(nowNanos);
    }

    @Test
    void otherCommandsWaitTooUntilTheCrowdHasGone() {
        promise(0);
        promise(1);
        gathering.end();

        gathering.beginIfCrowded(CROWD);
        assertThat(gathering.timeLeft(CROWD)).contains(Gathering.LENGTH);
        gathering.end();

        gathering.beginIfCrowded(CROWD + 1);
        assertThat(gathering.timeLeft(CROWD + 1)).isEmpty();
    }

    @Test
    void submissionsThatComeAloneAreCommittedAtOnce() {
        promise(0);
        assertThat(gathering.timeLeft(0)).isEmpty();
        promise(CROWD);
        assertThat(gathering.timeLeft(CROWD)).isEmpty();
    }

    @Test
    void aCrowdPutsTheCommitOffOnceHoweverLongItGoesOn() {
        promise(0);
        promise(1);
        assertThat(gathering.timeLeft(1)).contains(Gathering.LENGTH);

        promise(LENGTH);
        promise(LENGTH + 5);
        assertThat(gathering.timeLeft(LENGTH + 5)).contains(Duration.ZERO);

        gathering.end();
        assertThat(gathering.timeLeft(LENGTH + 5)).isEmpty();
    }
}
