package org.millrace.server.kafka;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeFeaturesOptions;
import org.apache.kafka.clients.admin.FeatureMetadata;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks for the ends of partitions, and never believes a deposed leader.
 *
 * <p>A broker that is cut off from the others does not learn that it has been replaced, and goes on giving its old
 * offsets. Its metadata falls behind seconds before that, though. So a client is used only while all the brokers that it
 * knows keep up, and is otherwise replaced by one that starts from those that do.
 */
final class TrueOffsets implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TrueOffsets.class);
    /** Well below the 9 s of silence after which Kafka replaces a broker. */
    private static final long TRUST_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final int ANSWER_MILLIS = 3000;
    private static final Duration PAUSE = Duration.ofMillis(200);

    private final Properties settings;
    private final Set<Node> known = new HashSet<>();
    private volatile @Nullable Admin admin;
    private volatile boolean closed;
    private List<Node> current = List.of();
    private long trustedUntilNanos = System.nanoTime();

    TrueOffsets(Properties settings) {
        this.settings = settings;
    }

    Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions, IsolationLevel isolation, Duration patience) {
        Map<TopicPartition, OffsetSpec> latest =
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest()));
        long deadline = System.nanoTime() + patience.toNanos();
        while (true) {
            try {
                return lookUp(latest, isolation);
            } catch (TimeoutException notNow) {
                if (closed || System.nanoTime() - deadline > 0) {
                    throw notNow;
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }

    private synchronized Map<TopicPartition, Long> lookUp(
            Map<TopicPartition, OffsetSpec> wanted, IsolationLevel isolation) {
        Admin client = client();
        try {
            if (System.nanoTime() - trustedUntilNanos >= 0) {
                renewTrust(client);
            }
            Map<TopicPartition, Long> offsets = new HashMap<>();
            KafkaAccess.await(client.listOffsets(wanted, new ListOffsetsOptions(isolation).timeoutMs(ANSWER_MILLIS))
                            .all())
                    .forEach((partition, found) -> offsets.put(partition, found.offset()));
            return offsets;
        } catch (TimeoutException doubt) {
            LOG.warn("Offsets are asked for afresh: {}", doubt.getMessage());
            // An admin client remembers leaders for as long as they give it no error.
            client.close(Duration.ZERO);
            admin = null;
            throw doubt;
        }
    }

    private Admin client() {
        if (closed) {
            throw new KafkaException("the connection to Kafka is closed");
        }
        Admin client = admin;
        if (client == null) {
            Properties own = new Properties();
            own.putAll(settings);
            if (!current.isEmpty()) {
                own.put(
                        CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG,
                        current.stream()
                                .map(broker -> Utils.formatAddress(broker.host(), broker.port()))
                                .toList());
            }
            current = List.of();
            known.clear();
            trustedUntilNanos = System.nanoTime();
            client = Admin.create(own);
            admin = client;
        }
        return client;
    }

    private void renewTrust(Admin client) {
        long began = System.nanoTime();
        known.addAll(KafkaAccess.await(client.describeCluster(new DescribeClusterOptions().timeoutMs(ANSWER_MILLIS))
                .nodes()));
        if (known.size() > 1) {
            current = keepingUp(known, brokers -> metadataOffsets(client, brokers));
            if (current.size() < known.size()) {
                throw new TimeoutException("of the brokers " + known + ", only " + current + " keep up");
            }
        }
        trustedUntilNanos = began + TRUST_NANOS;
    }

    /**
     * Those that have the newest metadata that any has. One that is a moment behind is asked again.
     *
     * @param offsets leaves out the brokers that do not answer
     */
    static <B> List<B> keepingUp(Collection<B> brokers, Function<Collection<B>, Map<B, Long>> offsets) {
        Map<B, Long> reached = new HashMap<>(offsets.apply(brokers));
        long newest = reached.values().stream().max(Long::compare).orElse(0L);
        for (int pauseMillis = 4; pauseMillis < 300; pauseMillis *= 4) {
            List<B> behind = reached.entrySet().stream()
                    .filter(broker -> broker.getValue() < newest)
                    .map(Map.Entry::getKey)
                    .toList();
            if (behind.isEmpty()) {
                break;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pauseMillis));
            reached.putAll(offsets.apply(behind));
        }
        return brokers.stream()
                .filter(broker -> reached.getOrDefault(broker, -1L) >= newest)
                .toList();
    }

    /** As the epoch of its features, a broker gives the offset that it has reached in the metadata log. */
    private static Map<Node, Long> metadataOffsets(Admin client, Collection<Node> brokers) {
        Map<Node, Future<FeatureMetadata>> answers = new HashMap<>();
        for (Node broker : brokers) {
            DescribeFeaturesOptions own =
                    new DescribeFeaturesOptions().nodeId(broker.id()).timeoutMs(ANSWER_MILLIS);
            answers.put(broker, client.describeFeatures(own).featureMetadata());
        }
        Map<Node, Long> offsets = new HashMap<>();
        answers.forEach((broker, answer) -> {
            try {
                offsets.put(
                        broker,
                        KafkaAccess.await(answer).finalizedFeaturesEpoch().orElse(0L));
            } catch (RetriableException silent) {
                offsets.remove(broker);
            }
        });
        return offsets;
    }

    @Override
    public void close() {
        closed = true;
        // The first ends a look-up that is under way, and the second a client that it had just made.
        closeClient();
        synchronized (this) {
            closeClient();
        }
    }

    private void closeClient() {
        Admin client = admin;
        if (client != null) {
            client.close(Duration.ZERO);
        }
    }
}
