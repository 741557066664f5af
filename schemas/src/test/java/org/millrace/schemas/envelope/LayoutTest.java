package org.millrace.schemas.envelope;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where an object lives is part of the stored format: with another function, a cluster would lose sight of it. */
class LayoutTest {
    @ParameterizedTest
    @CsvSource({
        "16, 0, 0",
        "16, 7, 0",
        "16, 8, 1",
        "16, 127, 15",
        "16, 128, 0",
        "3, 24, 0",
        "3, 4294967304, 0",
        "1, 99, 0"
    })
    void aJobsShardFollowsFromItsNumber(int shards, long job, int shard) {
        assertThat(Layout.withJobShards(shards).shardOf(Address.job(job))).isEqualTo(ShardId.jobs(shard));
    }

    @ParameterizedTest
    @CsvSource({"n1, 0", "n2, 2", "n3, 0", "n4, 3", "gpu07[1], 2"})
    void aNodesShardFollowsFromItsName(String node, int shard) {
        assertThat(Layout.DEFAULT.shardOf(Address.node(node))).isEqualTo(ShardId.nodes(shard));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 16, Layout.MOST_JOB_SHARDS})
    void aMessageToAllReachesEachJobShardOnce(int shards) {
        Layout layout = Layout.withJobShards(shards);

        assertThat(layout.oneAddressPerJobShard()).map(layout::shardOf).isEqualTo(layout.shards(OwnerKind.JOBS));
    }
}
