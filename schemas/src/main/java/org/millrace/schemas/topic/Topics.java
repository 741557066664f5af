package org.millrace.schemas.topic;

import org.millrace.schemas.envelope.ShardId;

/** The names of a cluster's topics. */
public final class Topics {
    public static final String PAYLOADS = "millrace.payloads";
    public static final String DEAD_LETTERS = "millrace.dead-letters";
    public static final String SCHEMAS = "millrace.schemas";
    public static final String BULLETINS = "millrace.bulletins";
    public static final String SNAPSHOTS = "millrace.snapshots";
    public static final String SNAPSHOT_PIECES = "millrace.snapshot-pieces";

    private Topics() {}

    public static String commands(ShardId shard) {
        return "millrace." + shard.family() + ".commands";
    }

    public static String events(ShardId shard) {
        return "millrace." + shard.family() + ".events";
    }

    /** Under which a topic's schema is registered. */
    public static String subject(String topic) {
        return topic + "-value";
    }
}
