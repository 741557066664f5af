package org.millrace.projections;

import java.util.stream.Stream;
import org.millrace.schemas.snapshot.SnapshotItem;

/**
 * All that a snapshot must hold of a read model, at one point of the log.
 *
 * @param ledgers they can be read once
 */
public record ModelContents(Checkpoint checkpoint, Stream<SnapshotItem.Ledger> ledgers) {}
