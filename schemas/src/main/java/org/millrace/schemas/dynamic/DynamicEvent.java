package org.millrace.schemas.dynamic;

import java.util.SortedMap;
import org.millrace.schemas.envelope.Event;

/** What a scheduler has learnt from the scripts of {@code server_dyn_res}. */
public sealed interface DynamicEvent extends Event {
    /** @param nextAllocation what allocations from this one on hold is still to be taken off the values */
    record ResourcesRead(SortedMap<String, String> values, long nextAllocation) implements DynamicEvent {}
}
