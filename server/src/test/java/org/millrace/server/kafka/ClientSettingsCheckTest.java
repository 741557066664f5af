package org.millrace.server.kafka;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientSettingsCheckTest {
    @ParameterizedTest
    @CsvSource({
        "acks, 1, set it to all",
        "producer.acks, 0, set it to all",
        "main.consumer.isolation.level, read_uncommitted, set it to read_committed",
        "processing.guarantee, at_least_once, set it to exactly_once_v2",
        "consumer.auto.offset.reset, latest, set it to earliest",
        "application.id, mine, must choose itself",
        "client.id, mine, must choose itself",
        "interceptor.classes, mine, must choose itself",
        "replication.factor, 1, would have no effect",
        "topic.retention.ms, 1000, would have no effect"
    })
    void aHarmfulSettingIsRefusedByName(String key, String value, String fix) {
        assertThatThrownBy(() -> ClientSettingsCheck.require(settings(Map.of(key, value))))
                .hasMessageContainingAll(key, fix);
    }

    @Test
    void othersPass() {
        Properties client =
                settings(Map.of("acks", "-1", "security.protocol", "SSL", "producer.interceptor.classes", "mine"));

        assertThatCode(() -> ClientSettingsCheck.require(client)).doesNotThrowAnyException();
    }

    private static Properties settings(Map<String, String> values) {
        Properties settings = new Properties();
        settings.putAll(values);
        return settings;
    }
}
