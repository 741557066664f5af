package org.millrace.server.kafka;

import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;

/** How soon clients turn from a broker that hangs or is cut off. Kafka's defaults take from 30 s to five minutes. */
final class SilentBrokers {
    static final Map<String, Object> SETTINGS = Map.of(
            CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, 5000,
            CommonClientConfigs.SOCKET_CONNECTION_SETUP_TIMEOUT_MS_CONFIG, 3000L,
            CommonClientConfigs.SOCKET_CONNECTION_SETUP_TIMEOUT_MAX_MS_CONFIG, 5000L,
            // A deposed leader that has not heard of it goes on answering fetches, with no records and no error.
            CommonClientConfigs.METADATA_MAX_AGE_CONFIG, 5000L);

    private SilentBrokers() {}
}
