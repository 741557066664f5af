package org.millrace.schemas.partition;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.Row;

/** What a scheduler stores about its cycles. */
public sealed interface CycleRow extends Row {
    /** @param nextCycle null until something calls for one */
    record Gap(Instant since, @Nullable Instant nextCycle) implements CycleRow {}
}
