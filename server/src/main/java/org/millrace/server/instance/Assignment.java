package org.millrace.server.instance;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.StreamsMetadata;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;

/**
 * Who holds what at one moment, as Kafka Streams has assigned it.
 *
 * @param servers the ids of the live servers, sorted
 * @param holders by the partition of a shard's commands
 */
record Assignment(List<String> servers, Map<TopicPartition, String> holders) {
    static final Assignment UNKNOWN = new Assignment(List.of(), Map.of());

    /** @param members of every application, so with the schedulers that run apart from any server */
    static Assignment of(List<StreamsMetadata> servers, List<StreamsMetadata> members) {
        Map<TopicPartition, String> holders = new HashMap<>();
        members.forEach(member -> member.topicPartitions().forEach(input -> holders.put(input, idOf(member))));
        return new Assignment(servers.stream().map(Assignment::idOf).sorted().toList(), holders);
    }

    private static String idOf(StreamsMetadata member) {
        return member.host() + ":" + member.port();
    }

    Optional<String> holderOf(ShardId shard) {
        return Optional.ofNullable(holders.get(new TopicPartition(Topics.commands(shard), shard.number())));
    }
}
