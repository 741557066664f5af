package org.millrace.owner.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class GatheringTest {
    private static final long CROWD = Gathering.CROWD.toNanos();
    private static final long LENGTH = Gathering.LENGTH.toNanos();

    private final Gathering gathering = new Gathering();

    @Test
    void submissionsThatComeAloneAreCommittedAtOnce() {
        gathering.notePromise(0);
        assertThat(gathering.timeLeft(0)).isEmpty();
        gathering.notePromise(CROWD);
        assertThat(gathering.timeLeft(CROWD)).isEmpty();
    }

    @Test
    void aCrowdPutsTheCommitOffOnceHoweverLongItGoesOn() {
        gathering.notePromise(0);
        gathering.notePromise(1);
        assertThat(gathering.timeLeft(1)).contains(Gathering.LENGTH);

        gathering.notePromise(LENGTH);
        gathering.notePromise(LENGTH + 5);
        assertThat(gathering.timeLeft(LENGTH + 5)).contains(Duration.ZERO);

        gathering.end();
        assertThat(gathering.timeLeft(LENGTH + 5)).isEmpty();
    }
}
