package org.millrace.schemas.dynamic;

import java.util.SortedMap;
import org.millrace.schemas.envelope.Row;

/** What a scheduler stores about {@code server_dyn_res}. */
public sealed interface DynamicRow extends Row {
    record LastReading(SortedMap<String, String> values, long nextAllocation) implements DynamicRow {}
}
