package org.millrace.agent.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class AudienceTest {
    private long now;
    private final Audience audience = new Audience(() -> now);

    private void pass(Duration time) {
        now += time.toNanos();
    }

    @Test
    void aQsubHasLeftOnceItIsSilentForLong() {
        pass(Audience.SILENCE);
        audience.heard();
        pass(Audience.SILENCE);
        assertThat(audience.hasLeft(true)).isFalse();

        pass(Duration.ofSeconds(1));
        assertThat(audience.hasLeft(true)).isTrue();
    }

    @Test
    void aQsubGetsTimeToComeBackAfterAnOutage() {
        pass(Duration.ofSeconds(40));
        assertThat(audience.hasLeft(false)).isFalse();
        pass(Audience.SILENCE);
        assertThat(audience.hasLeft(true)).isFalse();

        pass(Duration.ofSeconds(1));
        assertThat(audience.hasLeft(true)).isTrue();
    }

    @Test
    void anOutageExcusesSilenceOnlyForSoLong() {
        pass(Audience.SILENCE_IN_AN_OUTAGE.plusSeconds(1));

        assertThat(audience.hasLeft(false)).isTrue();
    }

    @Test
    void aReaderHoldsUpTheEndUntilItHasAll() {
        audience.heardReader(true);
        assertThat(audience.isStillReading()).isTrue();

        audience.heardReader(false);
        assertThat(audience.isStillReading()).isFalse();
    }

    @Test
    void aSlowReaderCannotHoldUpTheEndForLong() {
        audience.heardReader(true);
        assertThat(audience.isStillReading()).isTrue();

        pass(Audience.LAST_READ.plusSeconds(1));
        audience.heardReader(true);
        assertThat(audience.isStillReading()).isFalse();
    }
}
