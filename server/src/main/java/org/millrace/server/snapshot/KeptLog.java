package org.millrace.server.snapshot;

import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;

/** A cluster's log as far as it is kept: its snapshots, and how far back it reaches. */
public record KeptLog(KafkaAccess kafka, Wire wire, Layout layout, SnapshotCatalog catalog, LogExtent extent) {
    public static KeptLog of(KafkaAccess kafka, Wire wire, Layout layout) {
        SnapshotCatalog catalog = new SnapshotCatalog(kafka, wire);
        return new KeptLog(kafka, wire, layout, catalog, new LogExtent(kafka, catalog));
    }

    public SnapshotReader readerOf(SnapshotHeader snapshot) {
        return new SnapshotReader(kafka, wire, snapshot);
    }
}
