package org.millrace.server.instance;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.millrace.schemas.codec.UnreadableRecordException;
import org.millrace.schemas.codec.WireFormat;
import org.millrace.schemas.peer.Bulletin;
import org.millrace.schemas.peer.Bulletin.Mode;
import org.millrace.schemas.run.UsageSample;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.TopicFollower;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This server's line to the others: a topic of bulletins. A server that is alone writes nothing to it. */
public final class Peers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Peers.class);
    private static final TopicPartition TOPIC = new TopicPartition(Topics.BULLETINS, 0);
    /** How long a bulletin stands for its sender, who repeats it every second. */
    private static final Duration LEASE = Duration.ofSeconds(5);

    private final String self;
    private final KafkaAccess kafka;
    private final WireFormat<Bulletin> format;
    private final ShardOwners owners;
    private final TopicFollower follower;
    private final List<Consumer<Bulletin>> listeners = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> stopAnnounced = new CompletableFuture<>();
    private volatile Mode mode = Mode.SERVING;
    private volatile Instant lastInTouch = Instant.now();
    private volatile Instant lastDraining = Instant.EPOCH;

    public Peers(Instance self, KafkaAccess kafka, Wire wire, ShardOwners owners) {
        this.self = self.id();
        this.kafka = kafka;
        this.format = wire.bulletins();
        this.owners = owners;
        follower = new TopicFollower("bulletins", kafka, kafka.stableOffsets(List.of(TOPIC)), this::read);
        follower.start();
    }

    /** The listener hears the other servers' bulletins. */
    public void listen(Consumer<Bulletin> listener) {
        listeners.add(listener);
    }

    private void read(ConsumerRecord<String, byte[]> record) {
        Bulletin bulletin;
        try {
            bulletin = format.decode(record.value());
        } catch (UnreadableRecordException garbage) {
            LOG.warn("Offset {} of {} is not a bulletin", record.offset(), TOPIC.topic());
            return;
        }
        if (bulletin.instance().equals(self)) {
            lastInTouch = Instant.ofEpochMilli(record.timestamp());
            return;
        }
        if (bulletin.mode() == Mode.DRAINING) {
            lastDraining = Instant.now();
        } else if (bulletin.mode() == Mode.STOPPING) {
            stopAnnounced.complete(null);
        }
        listeners.forEach(listener -> listener.accept(bulletin));
    }

    /** To be called every second. The suppliers are left alone if there is nobody to tell. */
    public void publish(Supplier<List<String>> heard, Supplier<List<UsageSample>> usage) {
        if (owners.isAlone()) {
            lastInTouch = Instant.now();
        } else {
            var unused = write(new Bulletin(self, mode, heard.get(), usage.get()));
        }
    }

    /** Returns once the others can hear of it, or Kafka has taken too long. */
    public void announce(Mode next) {
        mode = next;
        if (!owners.isAlone()) {
            write(new Bulletin(self, next, List.of(), List.of()))
                    .orTimeout(LEASE.toSeconds(), TimeUnit.SECONDS)
                    .exceptionally(failure -> {
                        LOG.warn("The other servers may not know that the cluster is {}: {}", next, failure.toString());
                        return 0L;
                    })
                    .join();
        }
    }

    /** Has whichever server the host's agent calls send it to this one's switchboard. */
    public void page(String host) {
        if (!owners.isAlone()) {
            var unused = write(new Bulletin(self, mode, List.of(), List.of(), List.of(host)));
        }
    }

    private CompletableFuture<Long> write(Bulletin bulletin) {
        return kafka.write(TOPIC.topic(), TOPIC.partition(), self, format.encode(bulletin));
    }

    /** Whether the others hear this server and it hears them: its own bulletins come back to it in good time. */
    public boolean isInTouch() {
        return owners.isAlone() || isRecent(lastInTouch);
    }

    /** Whether any server is ending all jobs for a stop. If that server dies, work goes on. */
    public boolean isDraining() {
        return mode != Mode.SERVING || stopAnnounced.isDone() || isRecent(lastDraining);
    }

    /** Completes when another server says that the cluster is to stop. */
    public CompletableFuture<Void> stopAnnounced() {
        return stopAnnounced;
    }

    private static boolean isRecent(Instant time) {
        return time.plus(LEASE).isAfter(Instant.now());
    }

    @Override
    public void close() {
        follower.close();
    }
}
