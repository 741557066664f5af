package org.millrace.server.kafka;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.millrace.commands.admission.AdmissionOwner;
import org.millrace.commands.job.JobOwner;
import org.millrace.commands.node.NodeOwner;
import org.millrace.owner.Owner;
import org.millrace.scheduler.SchedulerOwner;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Topics;

/** The owners, and the Kafka Streams applications that run them. */
public final class Owners {
    private Owners() {}

    public static Owner<?> of(OwnerKind kind) {
        return switch (kind) {
            case ADMISSION -> new AdmissionOwner();
            case JOBS -> new JobOwner();
            case NODES -> new NodeOwner();
            case SCHEDULER -> new SchedulerOwner();
        };
    }

    /** Its id is also its consumer group, and its folder of stores. */
    public static String application(ShardId shard) {
        return switch (shard.kind()) {
            case JOBS, NODES -> "millrace.owners";
            case ADMISSION, SCHEDULER -> "millrace." + shard.family();
        };
    }

    /** The topic from which Kafka Streams restores the shard's store. */
    public static String changelog(ShardId shard) {
        return application(shard) + "-" + shard.family() + "-changelog";
    }

    /** That of the cluster whose topics these are. */
    public static Layout layoutIn(KafkaAccess kafka) {
        String topic = Topics.events(ShardId.jobs(0));
        return KafkaAccess.await(kafka.admin().describeTopics(List.of(topic)).allTopicNames()).values().stream()
                .map(found -> Layout.withJobShards(found.partitions().size()))
                .findFirst()
                .orElseThrow();
    }

    /** Every shard that has topics, which takes in the schedulers of all partitions. */
    public static List<ShardId> shardsIn(KafkaAccess kafka, Layout layout) {
        Pattern schedulerEvents = Pattern.compile("millrace\\.scheduler\\.(.+)\\.events");
        Stream<ShardId> schedulers = KafkaAccess.await(
                        kafka.admin().listTopics().names())
                .stream()
                .sorted()
                .map(schedulerEvents::matcher)
                .filter(Matcher::matches)
                .map(topic -> ShardId.scheduler(topic.group(1)));
        return Stream.concat(layout.allShards().stream(), schedulers).distinct().toList();
    }
}
