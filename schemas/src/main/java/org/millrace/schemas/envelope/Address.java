package org.millrace.schemas.envelope;

/**
 * Where a command goes: a kind of owner, and the id of the object, which becomes the Kafka key.
 *
 * @param key a job's number, a node's name or a partition's name
 */
public record Address(OwnerKind kind, String key) {
    public static final String DEFAULT_PARTITION = "pbs-default";
    public static final Address ADMISSION = new Address(OwnerKind.ADMISSION, "server");
    public static final Address DEFAULT_SCHEDULER = scheduler(DEFAULT_PARTITION);

    public static Address job(long number) {
        return new Address(OwnerKind.JOBS, Long.toString(number));
    }

    public static Address node(String name) {
        return new Address(OwnerKind.NODES, name);
    }

    public static Address scheduler(String partition) {
        return new Address(OwnerKind.SCHEDULER, partition);
    }
}
