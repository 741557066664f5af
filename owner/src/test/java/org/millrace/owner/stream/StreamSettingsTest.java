package org.millrace.owner.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.streams.StreamsConfig;
import org.junit.jupiter.api.Test;

class StreamSettingsTest {
    @Test
    void aSitesSettingReachesItsClientHoweverWidelyItIsAimed() {
        Properties site = new Properties();
        site.putAll(Map.of(
                "bootstrap.servers", "localhost:1",
                "session.timeout.ms", "20000",
                "consumer.heartbeat.interval.ms", "3000",
                "linger.ms", "7",
                "producer.batch.size", "1000"));

        StreamsConfig streams = new StreamsConfig(StreamSettings.withSmallBuffers("a", "head-1", Path.of("a"), site));

        assertThat(streams.getMainConsumerConfigs("a", "a", 1))
                .containsEntry("session.timeout.ms", "20000")
                .containsEntry("heartbeat.interval.ms", "3000")
                .containsEntry("group.instance.id", "head-1-1");
        assertThat(streams.getProducerConfigs("a"))
                .containsEntry("linger.ms", "7")
                .containsEntry("batch.size", "1000");
    }
}
