package org.millrace.server.instance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class AbandonedTransactionsTest {
    private static final String APPLICATION = "millrace.scheduler.gpu-1";
    private static final String MEMBER = APPLICATION + "-" + new UUID(1, 1);

    private static boolean isAbandoned(String transactionalId) {
        return AbandonedTransactions.isAbandoned(
                transactionalId,
                application ->
                        application.equals(APPLICATION) ? List.of(MEMBER + "-StreamThread-1-consumer") : List.of());
    }

    @Test
    void onlyAStreamThatHasLeftItsGroupLosesItsTransaction() {
        assertThat(isAbandoned(APPLICATION + "-" + new UUID(2, 2) + "-1")).isTrue();
        assertThat(isAbandoned(MEMBER + "-1")).isFalse();
    }

    @Test
    void otherProducersAreLeftAlone() {
        assertThat(isAbandoned("millrace.dead-letters")).isFalse();
        assertThat(isAbandoned("billing-" + new UUID(2, 2) + "-1")).isFalse();
    }
}
