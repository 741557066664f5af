package org.millrace.schemas.partition;

import org.millrace.schemas.envelope.Command;

/** About a scheduler's cycles. */
public sealed interface CycleCommand extends Command {
    /** From admission: {@code scheduling=True} was written, so a cycle starts whatever the gap. */
    record CycleNow() implements CycleCommand {}
}
