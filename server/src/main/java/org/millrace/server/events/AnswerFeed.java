package org.millrace.server.events;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.millrace.schemas.codec.WireFormat;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.TopicFollower;

/** Hears the answers that owners give, for a process that keeps no read model. */
public final class AnswerFeed implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Map<String, WireFormat<EventRecord>> formats = new HashMap<>();
    private final Answers answers;
    private final TopicFollower follower;

    /** Returns once it knows the answer to every request that can still be repeated, given those whose events are gone. */
    public AnswerFeed(KafkaAccess kafka, Wire wire, List<ShardId> shards, Answers trimmed) {
        answers = trimmed;
        Map<TopicPartition, Long> from = new HashMap<>();
        EventReader.since(kafka, shards, Instant.now().minus(Answers.KEPT)).forEach((shard, offset) -> {
            from.put(EventReader.partitionOf(shard), offset);
            formats.put(Topics.events(shard), wire.events(shard));
        });
        follower = new TopicFollower("answers", kafka, from, this::read);
        follower.start();
        if (!follower.awaitCurrent(PATIENCE)) {
            follower.close();
            throw new KafkaException("cannot read the latest events");
        }
    }

    private void read(ConsumerRecord<String, byte[]> record) {
        EventRecord event = requireNonNull(formats.get(record.topic())).decode(record.value());
        if (event.event() instanceof CommonEvent.Answered answered) {
            answers.heard(answered, event.at());
        }
    }

    public Answers answers() {
        return answers;
    }

    @Override
    public void close() {
        follower.close();
        answers.abandon();
    }
}
