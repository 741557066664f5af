package org.millrace.server.backup;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.Owners;

/** What Kafka knows of the consumer groups that run these shards. */
record OwnerGroups(KafkaAccess kafka, List<ShardId> shards) {
    /** The offset of the next command of each partition. It waits for commits that are under way. */
    Map<TopicPartition, Long> committedOffsets() {
        Map<String, ListConsumerGroupOffsetsSpec> wanted =
                names().stream().collect(Collectors.toMap(name -> name, name -> new ListConsumerGroupOffsetsSpec()));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        KafkaAccess.await(kafka.admin()
                        .listConsumerGroupOffsets(wanted, new ListConsumerGroupOffsetsOptions().requireStable(true))
                        .all())
                .values()
                .forEach(group -> group.forEach((partition, next) -> {
                    if (next != null) {
                        offsets.put(partition, next.offset());
                    }
                }));
        return offsets;
    }

    /** Those that some process belongs to. One that has stopped belongs until its session times out. */
    Set<String> inUse() {
        Set<String> inUse = new HashSet<>();
        kafka.admin().describeConsumerGroups(names()).describedGroups().forEach((name, group) -> {
            try {
                if (!KafkaAccess.await(group).members().isEmpty()) {
                    inUse.add(name);
                }
            } catch (GroupIdNotFoundException neverUsed) {
                inUse.remove(name);
            }
        });
        return inUse;
    }

    private Set<String> names() {
        return shards.stream().map(Owners::application).collect(Collectors.toSet());
    }
}
