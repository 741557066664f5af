package org.millrace.owner.stream;

import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** How Kafka Streams is set up for owners: exactly once, and tuned for a short way from command to answer. */
public final class StreamSettings {
    private static final List<String> CLIENT_PREFIXES =
            List.of("producer.", "consumer.", "main.", "main.consumer.", "restore.", "restore.consumer.");
    private static final int MOST_IN_A_BATCH = 5000;
    private static final int FETCH_BYTES = 400 << 10;

    private StreamSettings() {}

    /**
     * @param instance names this server, so that after a crash it takes its old place at once
     * @param client how to reach Kafka
     */
    public static Properties of(String application, String instance, Path stores, Properties client) {
        Properties settings = new Properties();
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, application);
        settings.put(StreamsConfig.STATE_DIR_CONFIG, stores.toString());
        settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);

        settings.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, SharedRocksMemory.class);
        settings.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
        settings.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
        settings.put(StreamsConfig.POLL_MS_CONFIG, 100);
        // Owners commit when a batch ends. Streams halves its stride at each timed commit, so frequent ones starve it.
        settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 3000);
        settings.put(
                StreamsConfig.mainConsumerPrefix(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG),
                PolledBatch.class.getName());
        settings.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), instance);
        settings.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), 6000);
        settings.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG), 1500);
        // A commit costs much the same however few records it has.
        settings.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), MOST_IN_A_BATCH);
        // A new command waits for all that has been fetched before it, whichever shard that is for.
        settings.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.FETCH_MAX_BYTES_CONFIG), FETCH_BYTES);
        settings.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, MOST_IN_A_BATCH);
        settings.put(StreamsConfig.consumerPrefix(ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG), false);
        settings.put(StreamsConfig.restoreConsumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), 50);
        // The broker syncs each partition of each request, so records wait to go together at the commit.
        settings.put(StreamsConfig.producerPrefix(ProducerConfig.LINGER_MS_CONFIG), 1000);
        settings.put(StreamsConfig.producerPrefix(ProducerConfig.RETRY_BACKOFF_MS_CONFIG), 1);
        // The first batch of a transaction often has to wait for the last to close, and later ones would overtake it.
        settings.put(StreamsConfig.producerPrefix(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION), 1);
        settings.put(StreamsConfig.producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG), 256 << 10);
        return overriddenBy(client, settings);
    }

    /** For the schedulers of named partitions, of which a process may run many. */
    public static Properties withSmallBuffers(String application, String instance, Path stores, Properties client) {
        Properties settings = of(application, instance, stores, client);
        settings.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 2L << 20);
        settings.put(StreamsConfig.producerPrefix(ProducerConfig.BUFFER_MEMORY_CONFIG), 4L << 20);
        settings.put(StreamsConfig.producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG), 16 << 10);
        return overriddenBy(client, settings);
    }

    /** Kafka Streams prefers a prefixed setting, so ours must go where the site has set the same more widely. */
    private static Properties overriddenBy(Properties client, Properties settings) {
        for (Object key : client.keySet()) {
            for (String prefix : CLIENT_PREFIXES) {
                settings.remove(prefix + key);
            }
        }
        settings.putAll(client);
        return settings;
    }
}
