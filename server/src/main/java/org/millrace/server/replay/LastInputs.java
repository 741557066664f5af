package org.millrace.server.replay;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.TopicPartition;
import org.millrace.schemas.envelope.CommonRow;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.Owners;

/** Finds a shard's place in its commands without its store. */
public final class LastInputs {
    private LastInputs() {}

    /** The offset of the last command that it decided, if any. This reads its whole changelog. */
    public static Optional<Long> inChangelog(KafkaAccess kafka, Wire wire, ShardId shard) {
        TopicPartition changelog = new TopicPartition(Owners.changelog(shard), shard.number());
        AtomicReference<byte[]> last = new AtomicReference<>();
        kafka.read(
                changelog,
                0,
                requireNonNull(kafka.endOffsets(List.of(changelog)).get(changelog)),
                record -> {
                    if (ReplayedShard.LAST_INPUT.equals(record.key())) {
                        last.set(record.value());
                    }
                });
        return Optional.ofNullable(last.get())
                .map(bytes -> ((CommonRow.LastInput)
                                wire.rows(shard.kind()).decode(bytes).row())
                        .offset());
    }
}
