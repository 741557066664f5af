package org.millrace.server.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.topic.Topics;
import org.millrace.server.kafka.ClusterTopics;

/**
 * A backup that has been read to its end and found whole.
 *
 * @param schemas their texts, by id
 */
public record CheckedBackup(Path file, BackupHeader header, long records, SortedMap<Long, String> schemas) {
    /** The hosted registry needs a record for every id below the highest. */
    private static final long HIGHEST_SCHEMA_ID = 10_000_000;

    /** @throws BackupException with the offset of the first damage */
    public static CheckedBackup of(Path file) throws IOException {
        try (BackupReader reader = BackupReader.open(file)) {
            BackupHeader header = reader.header();
            if (header.jobShards() < 1 || header.jobShards() > Layout.MOST_JOB_SHARDS) {
                throw reader.damaged("its header gives " + header.jobShards() + " job shards");
            }
            Set<TopicPartition> known = new HashSet<>(ClusterTopics.historyOf(header.shards()));
            header.shards().forEach(shard -> known.add(new TopicPartition(Topics.commands(shard), shard.number())));
            SortedMap<Long, String> schemas = new TreeMap<>();
            long records = reader.read(record -> {
                TopicPartition partition = new TopicPartition(record.topic(), record.partition());
                if (!known.contains(partition)) {
                    throw reader.damaged("it has a record for " + partition + ", which no such cluster has");
                }
                byte[] value = record.value();
                if (record.topic().equals(Topics.SCHEMAS) && value != null) {
                    schemas.put(record.offset() + 1, new String(value, UTF_8));
                }
            });
            if (!schemas.isEmpty() && schemas.lastKey() > HIGHEST_SCHEMA_ID) {
                throw new BackupException(
                        file + " has schema id " + schemas.lastKey() + ", and the limit is " + HIGHEST_SCHEMA_ID + ".");
            }
            return new CheckedBackup(file, header, records, schemas);
        }
    }
}
