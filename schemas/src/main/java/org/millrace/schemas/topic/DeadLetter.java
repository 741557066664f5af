package org.millrace.schemas.topic;

import java.time.Instant;

/**
 * A command that could not be read or decided.
 *
 * @param topic with {@code partition} and {@code offset}, where it was read
 * @param value its bytes, so that it can be sent again; empty if they were too many to keep twice
 */
public record DeadLetter(
        Instant at, String topic, int partition, long offset, String key, byte[] value, String reason) {}
