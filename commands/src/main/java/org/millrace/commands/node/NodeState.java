package org.millrace.commands.node;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeEvent.Described;
import org.millrace.schemas.node.NodeEvent.GuestNoted;
import org.millrace.schemas.node.NodeEvent.NodeCreated;
import org.millrace.schemas.node.NodeEvent.NodeDeletionAsked;
import org.millrace.schemas.node.NodeEvent.NodeWentDown;
import org.millrace.schemas.node.NodeRow.DeletionRequests;
import org.millrace.schemas.node.NodeRow.Guest;
import org.millrace.schemas.node.NodeRow.LastNodeSerial;
import org.millrace.schemas.node.NodeRow.NodeEntry;
import org.millrace.schemas.node.NodeRow.Silence;
import org.millrace.schemas.node.NodeSources;
import org.millrace.schemas.partition.HandoverEvent;
import org.millrace.schemas.partition.HandoverRow;

/** The vnodes of one shard. */
public final class NodeState {
    /** Refused requests are never heard of again, so only the latest are kept. */
    private static final int DELETION_REQUESTS_KEPT = 64;

    private final Table<NodeEntry> nodes;
    private final Table<Silence> silenceByName;
    private final Table<Silence> silenceByTime;
    private final Table<DeletionRequests> deletions;
    private final Table<LastNodeSerial> lastSerial;
    private final Table<HandoverRow.Handover> handovers;

    private final Table<Guest> guests;
    private final ProvisionTable provisions;

    NodeState(Store store) {
        provisions = new ProvisionTable(store);
        nodes = new Table<>(store, "node", NodeEntry.class);
        silenceByName = new Table<>(store, "silence", Silence.class);
        silenceByTime = new Table<>(store, "silence-time", Silence.class);
        deletions = new Table<>(store, "deletion", DeletionRequests.class);
        lastSerial = new Table<>(store, "last-serial", LastNodeSerial.class);
        guests = new Table<>(store, "guest", Guest.class);
        handovers = new Table<>(store, "handover", HandoverRow.Handover.class);
    }

    public Optional<NodeEntry> find(String name) {
        return nodes.get(Key.of(name));
    }

    /** By name. Listings sort the vnodes of all shards by serial. */
    public List<NodeEntry> all() {
        return nodes.all();
    }

    public ProvisionTable provisions() {
        return provisions;
    }

    Optional<Silence> longestSilence() {
        return silenceByTime.first(Key.ALL, 1).stream().findFirst();
    }

    List<String> deletionRequests(String name) {
        return deletions.get(Key.of(name)).map(DeletionRequests::ids).orElse(List.of());
    }

    List<String> firstGuests(String host, int limit) {
        return guests.first(Key.of(host), limit).stream().map(Guest::name).toList();
    }

    void guestNoted(GuestNoted event) {
        Key key = Key.of(event.host()).and(event.name());
        if (event.exists()) {
            guests.put(key, new Guest(event.name()));
        } else {
            guests.remove(key);
        }
    }

    long lastSerial() {
        return lastSerial.get(Key.ALL).map(LastNodeSerial::serial).orElse(0L);
    }

    HandoverRow.Handover handover(String name) {
        return handovers.get(Key.of(name)).orElse(new HandoverRow.Handover(0, List.of()));
    }

    boolean isBeingHandedOver(String name) {
        return !handover(name).settings().isEmpty();
    }

    void handoverBegan(HandoverEvent.HandoverBegan event) {
        handovers.put(Key.of(event.name()), new HandoverRow.Handover(event.epoch(), event.settings()));
    }

    /** The epoch outlives the vnode, so that a late reply cannot be taken for one about a new vnode of that name. */
    void endHandover(String name) {
        if (isBeingHandedOver(name)) {
            handovers.put(Key.of(name), new HandoverRow.Handover(handover(name).epoch(), List.of()));
            deletions.remove(Key.of(name));
        }
    }

    void created(NodeCreated event, Instant at) {
        lastSerial.put(Key.ALL, new LastNodeSerial(event.node().serial()));
        described(event, at);
    }

    void described(Described event, Instant at) {
        put(event.node(), event.sources(), at);
        if (event.node().up()) {
            endSilence(event.name());
        }
    }

    void wentDown(NodeWentDown event, Instant at) {
        NodeEntry entry = find(event.name()).orElseThrow();
        Node was = entry.node();
        Node down = new Node(
                was.name(),
                was.serial(),
                was.host(),
                was.attributes(),
                false,
                was.offline(),
                was.spool(),
                was.sharesHost());
        put(down, entry.sources(), at);
        beginSilence(event.name(), at);
    }

    void beginSilence(String name, Instant at) {
        endSilence(name);
        Silence silence = new Silence(name, at);
        silenceByName.put(Key.of(name), silence);
        silenceByTime.put(timeKey(silence), silence);
    }

    void endSilence(String name) {
        silenceByName.get(Key.of(name)).ifPresent(silence -> {
            silenceByTime.remove(timeKey(silence));
            silenceByName.remove(Key.of(name));
        });
    }

    void deletionAsked(NodeDeletionAsked event) {
        List<String> ids = Stream.concat(Stream.of(event.requestId()), deletionRequests(event.name()).stream())
                .limit(DELETION_REQUESTS_KEPT)
                .toList();
        deletions.put(Key.of(event.name()), new DeletionRequests(ids));
    }

    void deleted(String name) {
        nodes.remove(Key.of(name));
        endHandover(name);
        deletions.remove(Key.of(name));
        endSilence(name);
    }

    private void put(Node node, NodeSources sources, Instant at) {
        Instant stateChangedAt = find(node.name())
                .filter(was -> was.node().up() == node.up() && was.node().offline() == node.offline())
                .map(NodeEntry::stateChangedAt)
                .orElse(at);
        nodes.put(Key.of(node.name()), new NodeEntry(node, sources, stateChangedAt));
        deletions.remove(Key.of(node.name()));
    }

    private static Key timeKey(Silence silence) {
        return Key.of(silence.since().toEpochMilli()).and(silence.name());
    }
}
