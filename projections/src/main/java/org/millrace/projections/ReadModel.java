package org.millrace.projections;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.TraceLine;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.RunList;

/** Everything that can be read about a cluster, built from its owners' events. One thread applies; any may read. */
@SuppressWarnings("DoNotCallSuggester")
public final class ReadModel {
    @SuppressWarnings("unused")
    public ReadModel(Layout layout, LiveFacts live) {}

    public void apply(ShardId from, EventRecord record) {
        throw needsOwners();
    }

    public void listen(Listener listener) {
        throw needsOwners();
    }

    public Config config() {
        throw needsOwners();
    }

    public SortedMap<String, Row> rows(ShardId shard) {
        throw needsOwners();
    }

    public Listing query(Query query, Identity caller) {
        throw needsOwners();
    }

    public RunList runsOf(String host) {
        throw needsOwners();
    }

    public Optional<Launch> launchOf(String host, RunId run) {
        throw needsOwners();
    }

    public List<Node> nodesOf(String host) {
        throw needsOwners();
    }

    public List<Node> nodes() {
        throw needsOwners();
    }

    public List<TraceLine> trace(String jobId, Identity caller, EventLog log) {
        throw needsOwners();
    }

    private static PbsException needsOwners() {
        return PbsError.UNAVAILABLE.exception();
    }
}
