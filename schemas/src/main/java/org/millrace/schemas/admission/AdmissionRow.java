package org.millrace.schemas.admission;

import java.time.Instant;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.Row;

/** What admission stores. */
public sealed interface AdmissionRow extends Row {

    record Counters(long nextJobNumber, long nextRank) implements AdmissionRow {}

    /** The unfinished jobs of one holder. */
    record Counted(Tally tally) implements AdmissionRow {}

    /** A request that is judged again when it is due. */
    record PostponedChange(Instant due, Origin origin, AdmissionCommand.Manage command) implements AdmissionRow {}
}
