package org.millrace.schemas.envelope;

/**
 * One state machine, with one partition of a command topic, one of an event topic and one store.
 *
 * @param partition the partition of nodes, for a scheduler; else empty
 * @param number the Kafka partition
 */
public record ShardId(OwnerKind kind, String partition, int number) {
    public static final ShardId ADMISSION = new ShardId(OwnerKind.ADMISSION, "", 0);

    public static ShardId jobs(int number) {
        return new ShardId(OwnerKind.JOBS, "", number);
    }

    public static ShardId nodes(int number) {
        return new ShardId(OwnerKind.NODES, "", number);
    }

    public static ShardId scheduler(String partition) {
        return new ShardId(OwnerKind.SCHEDULER, partition, 0);
    }

    /** What the shards with the same topics are called: {@code jobs}, {@code scheduler.pbs-default}. */
    public String family() {
        return partition.isEmpty() ? kind.label() : kind.label() + "." + partition;
    }

    @Override
    public String toString() {
        return family() + "/" + number;
    }
}
