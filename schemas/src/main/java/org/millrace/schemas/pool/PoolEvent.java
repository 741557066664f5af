package org.millrace.schemas.pool;

import java.util.List;
import org.millrace.schemas.envelope.Event;

/** What admission has granted from its pools. */
public sealed interface PoolEvent extends Event {
    record Returned(String partition, List<Long> allocations) implements PoolEvent {}
}
