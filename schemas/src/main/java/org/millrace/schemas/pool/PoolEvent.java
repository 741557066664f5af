package org.millrace.schemas.pool;

import java.util.List;
import org.millrace.schemas.envelope.Event;

/** What admission has granted from its pools. */
public sealed interface PoolEvent extends Event {
    record ClaimRecorded(String partition, Claim claim) implements PoolEvent {}

    record Returned(String partition, List<Long> allocations) implements PoolEvent {}

    record StandingChanged(PoolRow.Standing standing) implements PoolEvent {}
}
