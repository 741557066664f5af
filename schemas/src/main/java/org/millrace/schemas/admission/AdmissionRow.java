package org.millrace.schemas.admission;

import org.millrace.schemas.envelope.Row;

/** What admission stores. */
public sealed interface AdmissionRow extends Row {
    record Counters(long nextJobNumber, long nextRank) implements AdmissionRow {}
}
