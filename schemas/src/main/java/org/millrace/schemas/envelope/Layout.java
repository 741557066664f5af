package org.millrace.schemas.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.millrace.model.config.Config;
import org.millrace.model.partition.Partitions;

/** How a cluster's objects are spread over shards. It is fixed when the cluster is created. */
public record Layout(int jobShards, int nodeShards) {
    public static final Layout DEFAULT = new Layout(16, 4);
    public static final int MOST_JOB_SHARDS = 256;

    /** Neighbouring numbers share a shard, so that a burst of submissions writes to few Kafka partitions. */
    private static final int JOBS_IN_A_ROW = 8;

    public static Layout withJobShards(int jobShards) {
        return new Layout(jobShards, DEFAULT.nodeShards);
    }

    public ShardId shardOf(Address address) {
        return switch (address.kind()) {
            case ADMISSION -> ShardId.ADMISSION;
            case JOBS -> ShardId.jobs((int) (Long.parseLong(address.key()) / JOBS_IN_A_ROW % jobShards));
            case NODES -> ShardId.nodes((int) (crc32(address.key()) % nodeShards));
            case SCHEDULER -> ShardId.scheduler(address.key());
        };
    }

    /** Those that every cluster has, so of the schedulers only the default partition's. */
    public List<ShardId> shards(OwnerKind kind) {
        return switch (kind) {
            case ADMISSION -> List.of(ShardId.ADMISSION);
            case JOBS -> IntStream.range(0, jobShards).mapToObj(ShardId::jobs).toList();
            case NODES ->
                IntStream.range(0, nodeShards).mapToObj(ShardId::nodes).toList();
            case SCHEDULER -> List.of(ShardId.scheduler(Address.DEFAULT_PARTITION));
        };
    }

    /** With the scheduler of every partition that this configuration publishes. */
    public List<ShardId> allShards(Config config) {
        return Stream.concat(
                        allShards().stream(), Partitions.all(config).stream().map(ShardId::scheduler))
                .distinct()
                .toList();
    }

    /** Those that a new cluster has. */
    public List<ShardId> allShards() {
        return Arrays.stream(OwnerKind.values())
                .flatMap(kind -> shards(kind).stream())
                .toList();
    }

    /** For a message to every job shard. */
    public List<Address> oneAddressPerJobShard() {
        return IntStream.range(0, jobShards)
                .mapToObj(shard -> Address.job((long) shard * JOBS_IN_A_ROW))
                .toList();
    }

    private static long crc32(String text) {
        CRC32 checksum = new CRC32();
        checksum.update(text.getBytes(UTF_8));
        return checksum.getValue();
    }
}
