package org.millrace.model.partition;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.policy.Scheds;

/**
 * The partitions of a cluster, and which one a job belongs to. A partition is published, in the server's
 * {@link #PUBLISHED}, once its topics exist. It stays published for good.
 */
public final class Partitions {
    public static final String DEFAULT = Scheds.DEFAULT_PARTITION;

    /** The attribute of scheds, queues, nodes and jobs. */
    public static final String ATTRIBUTE = "partition";

    public static final String PUBLISHED = "partitions";

    private static final String FALLBACK = "default_partition";
    private static final String ALLOWED = "allowed_partitions";

    private Partitions() {}

    /** The default partition, then the others in the order that they were first named. */
    public static List<String> all(Config config) {
        return Stream.concat(Stream.of(DEFAULT), config.server().list(PUBLISHED).stream())
                .toList();
    }

    public static boolean isPublished(Config config, String partition) {
        return partition.equals(DEFAULT) || config.server().list(PUBLISHED).contains(partition);
    }

    /** The partitions that a sched, a queue or the server names, other than the default one. */
    public static List<String> namedBy(ConfigObject object) {
        Stream<String> own = object.text(ATTRIBUTE).stream();
        Stream<String> forJobs = Stream.concat(object.text(FALLBACK).stream(), object.list(ALLOWED).stream());
        return Stream.concat(own, forJobs.filter(name -> !name.equals(DEFAULT)))
                .distinct()
                .toList();
    }

    /** The partition of a node with these attributes. */
    public static String ofNode(Map<String, String> attributes) {
        return attributes.getOrDefault(ATTRIBUTE, DEFAULT);
    }

    /** The partition of a job in an execution queue, which may have asked for one. */
    public static String ofJob(Config config, String queueName, Optional<String> requested) {
        Optional<ConfigObject> queue = config.queue(queueName);
        return queue.flatMap(found -> found.text(ATTRIBUTE))
                .or(() -> requested.filter(name -> isPublished(config, name)))
                .or(() -> queue.flatMap(found -> found.text(FALLBACK)))
                .or(() -> config.server().text(FALLBACK))
                .orElse(DEFAULT);
    }

    /** Whether some job could belong to another partition now than it did before. */
    public static boolean placeJobsDifferently(Config before, Config now) {
        return before.all(ObjectKind.QUEUE).stream()
                .anyMatch(queue -> !placement(before, queue.name()).equals(placement(now, queue.name())));
    }

    private static List<Object> placement(Config config, String queue) {
        return List.of(
                config.queue(queue).flatMap(found -> found.text(ATTRIBUTE)), ofJob(config, queue, Optional.empty()));
    }

    /** Refuses a job's request for a partition that this queue does not offer. A routing queue leaves it to the next. */
    public static void requireAllowed(Config config, ConfigObject queue, String requested) {
        String usual = ofJob(config, queue.name(), Optional.empty());
        if (queue.isRoutingQueue() || requested.equals(usual)) {
            return;
        }
        if (queue.text(ATTRIBUTE).isPresent()) {
            throw PbsError.INVALID_PARTITION
                    .exception()
                    .advising("the jobs of " + queue.title() + " run in partition " + usual);
        }
        if (!queue.list(ALLOWED).contains(requested)) {
            throw PbsError.INVALID_PARTITION
                    .exception()
                    .advising(ALLOWED + " of " + queue.title() + " leaves out " + Allowed.quoted(requested));
        }
    }
}
