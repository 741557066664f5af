package org.millrace.schemas.envelope;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The value of every record on an event topic.
 *
 * @param sequence counts the events of one shard, from 1, without gaps
 * @param by the {@code user@host} whose request caused it, if any
 */
public record EventRecord(
        long sequence, Instant at, @Nullable String by, Event event) {}
