package org.millrace.server.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Test;

class AttemptsTest {
    private final List<String> told = new ArrayList<>();

    @Test
    void goesOnAfterTimeoutsAndSetbacks() throws IOException {
        String made = Attempts.untilOneWorks(
                () -> switch (told.size()) {
                    case 0 -> throw new TimeoutException("no offsets");
                    case 1 -> throw new KafkaException(new TimeoutException("no answer"));
                    case 2 -> throw new Attempts.Setback("the log was trimmed");
                    default -> "whole";
                },
                told::add);

        assertThat(made).isEqualTo("whole");
        assertThat(told)
                .containsExactly(
                        "Attempt 1 of 5 failed: a request to Kafka failed (no offsets)",
                        "Attempt 2 of 5 failed: a request to Kafka failed (no answer)",
                        "Attempt 3 of 5 failed: the log was trimmed");
    }

    @Test
    void givesUpWithTheLastCause() {
        assertThatThrownBy(() -> failWith(new TimeoutException("no offsets")))
                .isInstanceOf(BackupException.class)
                .hasMessageContaining("no offsets");
        assertThat(told).hasSize(Attempts.MOST);
    }

    @Test
    void doesNotRepeatWhatKafkaHasRefused() {
        KafkaException refusal = new TopicAuthorizationException("not allowed");

        assertThatThrownBy(() -> failWith(refusal)).isSameAs(refusal);
        assertThat(told).isEmpty();
    }

    private void failWith(KafkaException failure) throws IOException {
        Attempts.untilOneWorks(
                () -> {
                    throw failure;
                },
                told::add);
    }
}
