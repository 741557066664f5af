package org.millrace.schemas.scheduler;

import java.util.List;
import org.millrace.schemas.envelope.Event;

/** What a scheduler has learnt and decided. */
public sealed interface SchedulerEvent extends Event {
    record Freed(List<Long> allocations) implements SchedulerEvent {}
}
