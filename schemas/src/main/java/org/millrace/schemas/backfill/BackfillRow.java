package org.millrace.schemas.backfill;

import java.time.Instant;
import org.millrace.schemas.envelope.Row;

/** What a scheduler stores about the future. */
public sealed interface BackfillRow extends Row {
    record Estimate(TopJob top) implements BackfillRow {}

    record WindowChange(Instant due) implements BackfillRow {}
}
