package org.millrace.projections;

import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.snapshot.ShardPosition;
import org.pcollections.TreePMap;

/** A shard's rows at one position. They never change. */
public record ShardImage(ShardPosition position, TreePMap<String, Row> rows) {
    static ShardImage empty(ShardId shard) {
        return new ShardImage(ShardPosition.start(shard), TreePMap.empty());
    }
}
