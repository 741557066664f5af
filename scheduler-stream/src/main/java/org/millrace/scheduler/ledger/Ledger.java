package org.millrace.scheduler.ledger;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.request.Place;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerRow.KnownNode;
import org.millrace.schemas.scheduler.SchedulerRow.LedgerEntry;
import org.millrace.schemas.scheduler.SchedulerRow.NextNumber;

/** A partition's vnodes, and all that is allocated on them. */
public final class Ledger {
    private static final VnodeLoad IDLE_VNODE = new VnodeLoad();
    private static final HostLoad IDLE_HOST = new HostLoad();

    private final Table<KnownNode> nodeRows;
    private final Table<LedgerEntry> entryRows;
    private final Table<NextNumber> nextIdRow;

    private final SortedMap<String, Node> nodes = new TreeMap<>();
    private final SortedMap<Long, Holding> holdings = new TreeMap<>();
    private final Map<String, VnodeLoad> vnodeLoads = new HashMap<>();
    private final Map<String, HostLoad> hostLoads = new HashMap<>();
    private final RunningTotals running = new RunningTotals();
    private final Set<String> changedVnodes = new LinkedHashSet<>();
    private long nextId;
    private long layoutVersion;

    public Ledger(Store store) {
        nodeRows = new Table<>(store, "vnode", KnownNode.class);
        entryRows = new Table<>(store, "allocation", LedgerEntry.class);
        nextIdRow = new Table<>(store, "next-allocation", NextNumber.class);
        nextId = nextIdRow.get(Key.ALL).map(NextNumber::value).orElse(1L);
        nodeRows.all().forEach(row -> nodes.put(row.node().name(), row.node()));
        entryRows.all().forEach(row -> index(row.holding()));
    }

    public Optional<Node> node(String name) {
        return Optional.ofNullable(nodes.get(name));
    }

    /** By name. */
    public Collection<Node> nodes() {
        return Collections.unmodifiableCollection(nodes.values());
    }

    public Optional<Holding> holding(long allocation) {
        return Optional.ofNullable(holdings.get(allocation));
    }

    /** Oldest first. */
    public Collection<Holding> holdings() {
        return Collections.unmodifiableCollection(holdings.values());
    }

    /** The id of the next allocation. */
    public long nextId() {
        return nextId;
    }

    public VnodeLoad loadOf(String vnode) {
        return vnodeLoads.getOrDefault(vnode, IDLE_VNODE);
    }

    public HostLoad loadOfHost(String host) {
        return hostLoads.getOrDefault(host, IDLE_HOST);
    }

    public RunningTotals running() {
        return running;
    }

    public SortedMap<String, Long> assigned(String vnode) {
        return loadOf(vnode).assigned();
    }

    /** The sum of every numeric resource, consumable or not, over a queue's allocations. */
    public SortedMap<String, Long> assignedInQueue(String queue) {
        return running.amounts(RunningTotals.Account.overall(queue));
    }

    public SortedMap<String, Long> assignedOverall() {
        return assignedInQueue("");
    }

    /** Whether a job on this vnode has it to itself. */
    public boolean isExclusive(String vnode) {
        VnodeLoad load = loadOf(vnode);
        return node(vnode)
                .map(VnodeSharing::of)
                .filter(setting ->
                        load.isHeld(Place.Sharing.EXCL, setting) || load.isHeld(Place.Sharing.EXCLHOST, setting))
                .isPresent();
    }

    /** Changes when a vnode comes, goes or is described anew, but not when it only goes down or offline. */
    public long layoutVersion() {
        return layoutVersion;
    }

    /** For the one index over this ledger: the vnodes whose load or state has changed since the last call. */
    public List<String> takeChangedVnodes() {
        List<String> changed = List.copyOf(changedVnodes);
        changed.forEach(changedVnodes::remove);
        return changed;
    }

    public void put(Node node) {
        Node was = nodes.put(node.name(), node);
        nodeRows.put(Key.of(node.name()), new KnownNode(node));
        changedVnodes.add(node.name());
        if (was == null
                || was.serial() != node.serial()
                || !was.host().equals(node.host())
                || !was.attributes().equals(node.attributes())) {
            layoutVersion++;
        }
    }

    public void removeNode(String name) {
        nodes.remove(name);
        nodeRows.remove(Key.of(name));
        vnodeLoads.remove(name);
        changedVnodes.remove(name);
        layoutVersion++;
    }

    /** Adds an entry, or replaces the one with its id. */
    public void put(Holding holding) {
        holding(holding.id()).ifPresent(was -> count(was, -1));
        index(holding);
        entryRows.put(Key.of(holding.id()), new LedgerEntry(holding));
        if (holding.id() >= nextId) {
            nextId = holding.id() + 1;
            nextIdRow.put(Key.ALL, new NextNumber(nextId));
        }
    }

    public void remove(Holding holding) {
        holdings.remove(holding.id());
        entryRows.remove(Key.of(holding.id()));
        count(holding, -1);
    }

    private void index(Holding holding) {
        holdings.put(holding.id(), holding);
        count(holding, 1);
    }

    private void count(Holding holding, int sign) {
        running.count(holding, sign);
        for (Allocation.Slot slot : holding.allocation().slots()) {
            vnodeLoads.computeIfAbsent(slot.vnode(), name -> new VnodeLoad()).count(holding, slot, sign);
            hostLoads.computeIfAbsent(slot.host(), name -> new HostLoad()).count(slot, sign);
            changedVnodes.add(slot.vnode());
        }
    }
}
