package org.millrace.server.limit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class PaceTest {
    private static final Duration SECOND = Duration.ofSeconds(1);

    private final Pace pace = new Pace();
    private long nowNanos = Long.MIN_VALUE / 2;

    private void answerForTwentySeconds(int perSecond) {
        for (int answer = 0; answer < 20 * perSecond; answer++) {
            nowNanos += SECOND.toNanos() / perSecond;
            pace.answered(nowNanos);
        }
    }

    @Test
    void itFollowsTheRateUpAndDown() {
        assertThat(pace.answersIn(SECOND)).isZero();

        answerForTwentySeconds(1000);
        assertThat(pace.answersIn(SECOND.dividedBy(4))).isBetween(249L, 251L);

        answerForTwentySeconds(100);
        assertThat(pace.answersIn(SECOND)).isBetween(99L, 101L);
    }
}
