package org.millrace.schemas.snapshot;

import java.time.Instant;
import org.millrace.schemas.envelope.ShardId;

/**
 * How far a shard's events have been applied. It holds no Kafka offset, so it stays true in a copy of the log.
 *
 * @param sequence of the last event applied
 * @param at the time of that event, by which it is found again
 */
public record ShardPosition(ShardId shard, long sequence, Instant at) {
    public static ShardPosition start(ShardId shard) {
        return new ShardPosition(shard, 0, Instant.EPOCH);
    }
}
