package org.millrace.server.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;

/** Creates the topics that a cluster lacks, and refuses those that could lose what they hold. */
public final class ClusterTopics {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Admin admin;
    private final Replication replication;

    private ClusterTopics(Admin admin) {
        this.admin = admin;
        this.replication = Replication.of(admin);
    }

    public static void ensure(Admin admin, Layout layout) {
        ensure(admin, layout.allShards());
    }

    /**
     * The topics of these shards, and those that belong to no shard.
     *
     * @throws UnfitKafkaException with every fault that was found
     */
    public static void ensure(Admin admin, List<ShardId> shards) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                new ClusterTopics(admin).ensure(TopicPlan.allFor(shards));
                return;
            } catch (RetriableException | TopicExistsException | InvalidReplicationFactorException notReadyYet) {
                if (Instant.now().isAfter(deadline)) {
                    throw notReadyYet;
                }
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
        }
    }

    /** Every topic of a cluster with these shards. */
    public static List<String> namesOf(List<ShardId> shards) {
        return TopicPlan.allFor(shards).stream().map(TopicPlan::name).toList();
    }

    /** Where such a cluster keeps its history: all but its commands, its changelogs and what is soon thrown away. */
    public static List<TopicPartition> historyOf(List<ShardId> shards) {
        Set<String> working = shards.stream()
                .flatMap(shard -> Stream.of(Topics.commands(shard), Owners.changelog(shard)))
                .collect(Collectors.toSet());
        return TopicPlan.allFor(shards).stream()
                .filter(plan -> !plan.isDisposable() && !working.contains(plan.name()))
                .flatMap(plan -> IntStream.range(0, plan.partitions())
                        .mapToObj(number -> new TopicPartition(plan.name(), number)))
                .toList();
    }

    private void ensure(List<TopicPlan> plans) {
        Set<String> names = topicNames();
        List<TopicPlan> present =
                plans.stream().filter(plan -> names.contains(plan.name())).toList();
        List<TopicPlan> missing =
                plans.stream().filter(plan -> !names.contains(plan.name())).toList();
        List<String> faults = new ArrayList<>(replication.faults());
        faults.addAll(faultsOf(present));
        for (TopicPlan plan : missing) {
            if (!plan.isDisposable() && names.contains(plan.witness()) && hasRecords(plan.witness())) {
                requireStillMissing(plan);
                faults.add(plan.loss(replication));
            }
        }
        UnfitKafkaException.throwIfAny(faults);
        if (!missing.isEmpty()) {
            create(missing);
        }
    }

    private Set<String> topicNames() {
        return KafkaAccess.await(admin.listTopics().names());
    }

    private List<String> faultsOf(List<TopicPlan> plans) {
        var settings = admin.describeConfigs(
                plans.stream().map(ClusterTopics::resourceOf).toList());
        Map<String, TopicDescription> topics =
                describe(plans.stream().map(TopicPlan::name).toList());
        Map<ConfigResource, Config> configs = KafkaAccess.await(settings.all());
        return plans.stream()
                .flatMap(plan -> plan
                        .faults(
                                requireNonNull(topics.get(plan.name())),
                                requireNonNull(configs.get(resourceOf(plan))),
                                replication)
                        .stream())
                .toList();
    }

    private Map<String, TopicDescription> describe(List<String> topics) {
        return KafkaAccess.await(admin.describeTopics(topics).allTopicNames());
    }

    private static ConfigResource resourceOf(TopicPlan plan) {
        return new ConfigResource(ConfigResource.Type.TOPIC, plan.name());
    }

    private boolean hasRecords(String topic) {
        Map<TopicPartition, OffsetSpec> ends = requireNonNull(
                        describe(List.of(topic)).get(topic))
                .partitions()
                .stream()
                .collect(Collectors.toMap(
                        partition -> new TopicPartition(topic, partition.partition()),
                        partition -> OffsetSpec.latest()));
        return KafkaAccess.await(admin.listOffsets(ends).all()).values().stream()
                .anyMatch(end -> end.offset() > 0);
    }

    /** Another server may have made it and gone to work since the topics were listed. */
    private void requireStillMissing(TopicPlan plan) {
        if (topicNames().contains(plan.name())) {
            throw new TopicExistsException(plan.name() + " has just been made");
        }
    }

    private void create(List<TopicPlan> plans) {
        try {
            KafkaAccess.await(admin.createTopics(plans.stream()
                            .map(plan -> plan.toNewTopic(replication))
                            .toList())
                    .all());
        } catch (InvalidReplicationFactorException tooFew) {
            throw new InvalidReplicationFactorException(replication.tooFewBrokers(), tooFew);
        }
    }
}
