package org.millrace.schemas.partition;

import java.time.Instant;
import org.millrace.schemas.envelope.Event;

/** The gaps that {@code job_accumulation_time} keeps between cycles. Without it there are none of these events. */
public sealed interface CycleEvent extends Event {
    /** A cycle has ended. */
    record GapBegan() implements CycleEvent {}

    /** Something calls for a cycle, which must wait until then. */
    record CyclePostponed(Instant until) implements CycleEvent {}

    record GapEnded() implements CycleEvent {}
}
