package org.millrace.projections;

import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.Row;

/** One write to a shard's store. A new row has no {@code before}, and a removed one no {@code after}. */
public record RowChange(@Nullable Row before, @Nullable Row after) {}
