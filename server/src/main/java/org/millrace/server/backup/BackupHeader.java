package org.millrace.server.backup;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;

/**
 * What a backup says of itself. It is stored as JSON.
 *
 * @param takenAt the moment that it holds, in ISO 8601
 * @param partitions those of nodes, each of which has a scheduler's topics
 * @param settings the launcher's, such as the size of local nodes
 */
public record BackupHeader(
        String cluster,
        String takenAt,
        String release,
        int jobShards,
        List<String> partitions,
        Map<String, String> settings) {

    public Layout layout() {
        return Layout.withJobShards(jobShards);
    }

    List<ShardId> shards() {
        return Stream.concat(layout().allShards().stream(), partitions.stream().map(ShardId::scheduler))
                .distinct()
                .toList();
    }
}
