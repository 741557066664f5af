package org.millrace.schemas.fairshare;

import org.millrace.schemas.envelope.Row;

/** What a scheduler stores about fairshare. */
public sealed interface FairshareRow extends Row {
    record EntityUsage(String entity, double usage) implements FairshareRow {}

    record CurrentMeter(UsageMeter meter) implements FairshareRow {}
}
