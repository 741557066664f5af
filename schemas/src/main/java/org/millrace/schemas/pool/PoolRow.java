package org.millrace.schemas.pool;

import java.util.SortedMap;
import org.millrace.schemas.envelope.Row;

/** What admission stores about its pools. */
public sealed interface PoolRow extends Row {
    record Grant(String queue, SortedMap<String, Long> amounts) implements PoolRow {}
}
