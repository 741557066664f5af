package org.millrace.server.kafka;

import java.util.Properties;
import org.apache.kafka.streams.StreamsConfig;

/** How a process takes its place among those that share a Kafka Streams application. */
public final class GroupSettings {
    private GroupSettings() {}

    /** @param address as {@code HOST:PORT}: what the other members learn as the holder of this process's shards */
    public static Properties forMember(String address, Properties client) {
        Properties settings = new Properties();
        settings.put(StreamsConfig.APPLICATION_SERVER_CONFIG, address);
        settings.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, 1);
        // A new server copies all the stores that it is to get at once, and gets them within a minute of having them.
        settings.put(StreamsConfig.MAX_WARMUP_REPLICAS_CONFIG, 64);
        settings.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000L);
        settings.putAll(SilentBrokers.SETTINGS);
        settings.putAll(client);
        return settings;
    }
}
