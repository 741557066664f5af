package org.millrace.server.agents;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class SilencesTest {
    private final Silences silences = new Silences();
    private Instant now = Instant.parse("2026-01-01T12:00:00Z");

    private void reviewFor(int seconds) {
        for (int second = 0; second < seconds; second++) {
            now = now.plusSeconds(1);
            silences.reviewBegun(now);
        }
    }

    private void join(String host, int seconds) {
        silences.joinBegun(host);
        reviewFor(seconds);
        assertThat(silences.isSilent(host)).isFalse();
        silences.joinOver(host, now);
    }

    @Test
    void aHostHasBeenHeardOnceItHasJoinedAnyServer() {
        silences.joinBegun("n1");
        assertThat(silences.hasBeenHeard("n1")).isFalse();

        silences.joinOver("n1", now);
        silences.heardElsewhere("n2", now);

        assertThat(silences.hasBeenHeard("n1")).isTrue();
        assertThat(silences.hasBeenHeard("n2")).isTrue();
    }

    @Test
    void aHostThatStopsCallingIsSilent() {
        join("n1", 1);
        reviewFor(19);
        assertThat(silences.isSilent("n1")).isFalse();
        reviewFor(2);
        assertThat(silences.isSilent("n1")).isTrue();
    }

    @Test
    void aHostThatWaitsForTheServerIsNotSilentAndExcusesNoOther() {
        join("n1", 1);
        join("n2", 1);
        join("n1", 60);
        assertThat(silences.isSilent("n2")).isTrue();
    }

    @Test
    void aHostWhoseTurnToStartHasNotComeIsNotSilent() {
        join("n1", 30);
        assertThat(silences.isSilent("n3")).isFalse();
        join("n2", 30);
        assertThat(silences.isSilent("n3")).isFalse();
        reviewFor(21);
        assertThat(silences.isSilent("n3")).isTrue();
    }

    @Test
    void aHostThatCallsAnotherServerIsNotSilentUntilThatStopsToo() {
        join("n1", 1);
        reviewFor(15);
        silences.heardElsewhere("n1", now);

        reviewFor(19);
        assertThat(silences.isCalling("n1")).isFalse();
        assertThat(silences.isSilent("n1")).isFalse();
        reviewFor(2);
        assertThat(silences.isSilent("n1")).isTrue();
    }

    @Test
    void theOtherServersHearOnceOfEachCallAndAlwaysOfAHostThatIsWaiting() {
        join("n1", 1);
        silences.joinBegun("n2");

        assertThat(silences.takeHeard()).containsExactlyInAnyOrder("n1", "n2");
        assertThat(silences.takeHeard()).containsExactly("n2");
    }

    @Test
    void aPauseOfTheServerDoesNotCount() {
        join("n1", 1);
        now = now.plusSeconds(600);
        reviewFor(10);
        assertThat(silences.isSilent("n1")).isFalse();
    }
}
