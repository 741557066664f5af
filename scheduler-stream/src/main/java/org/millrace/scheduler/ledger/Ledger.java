package org.millrace.scheduler.ledger;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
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
public final class Ledger implements Occupancy {
    private static final VnodeLoad IDLE_VNODE = new VnodeLoad();
    private static final HostLoad IDLE_HOST = new HostLoad();

    private final Table<KnownNode> nodeRows;
    private final Table<LedgerEntry> entryRows;
    private final Table<NextNumber> nextIdRow;

    private final SortedMap<String, Node> nodes = new TreeMap<>();
    private final NavigableMap<Long, LedgerEntry> entries = new TreeMap<>();
    private final NavigableMap<Instant, Map<Long, Holding>> byEnd = new TreeMap<>();
    private final NavigableMap<Long, LedgerEntry> suspended = new TreeMap<>();
    private final Map<String, VnodeLoad> vnodeLoads = new HashMap<>();
    private final Map<String, HostLoad> hostLoads = new HashMap<>();
    private final RunningTotals running = new RunningTotals();
    private final Set<String> changedVnodes = new LinkedHashSet<>();
    private long nextId;
    private long layoutVersion;
    private long version;

    private final ChangeLocks locks;

    public Ledger(Store store) {
        locks = new ChangeLocks(store, vnode -> {
            version++;
            changedVnodes.add(vnode);
        });
        nodeRows = new Table<>(store, "vnode", KnownNode.class);
        entryRows = new Table<>(store, "allocation", LedgerEntry.class);
        nextIdRow = new Table<>(store, "next-allocation", NextNumber.class);
        nextId = nextIdRow.get(Key.ALL).map(NextNumber::value).orElse(1L);
        nodeRows.all().forEach(row -> nodes.put(row.node().name(), row.node()));
        entryRows.all().forEach(this::index);
    }

    @Override
    public Optional<Node> node(String name) {
        return Optional.ofNullable(nodes.get(name));
    }

    /** By name. */
    public Collection<Node> nodes() {
        return Collections.unmodifiableCollection(nodes.values());
    }

    public Optional<Holding> holding(long allocation) {
        return Optional.ofNullable(entries.get(allocation)).map(LedgerEntry::holding);
    }

    /** Oldest first. */
    public Collection<Holding> holdings() {
        return entries.values().stream().map(LedgerEntry::holding).toList();
    }

    /** The holdings with their times, oldest first. */
    public Collection<LedgerEntry> entries() {
        return Collections.unmodifiableCollection(entries.values());
    }

    /** Those that hold only what they retained, oldest first. */
    public Collection<LedgerEntry> suspended() {
        return Collections.unmodifiableCollection(suspended.values());
    }

    /** The times at which walltimes run out. */
    public NavigableSet<Instant> ends() {
        return Collections.unmodifiableNavigableSet(byEnd.navigableKeySet());
    }

    /** Visits the holdings whose walltime has run out by then. */
    public void forEachEndingBy(Instant time, Consumer<Holding> action) {
        byEnd.headMap(time, true).values().forEach(holdings -> holdings.values().forEach(action));
    }

    /** Those with this id or a later one. */
    public Collection<LedgerEntry> entriesFrom(long allocation) {
        return Collections.unmodifiableCollection(
                entries.tailMap(allocation, true).values());
    }

    public LedgerEntry entryOf(Holding holding) {
        return requireNonNull(entries.get(holding.id()));
    }

    /** Changes whenever a vnode or a holding does. */
    public long version() {
        return version;
    }

    /** The id of the next allocation. */
    public long nextId() {
        return nextId;
    }

    @Override
    public VnodeLoad loadOf(String vnode) {
        return vnodeLoads.getOrDefault(vnode, IDLE_VNODE);
    }

    public HostLoad loadOfHost(String host) {
        return hostLoads.getOrDefault(host, IDLE_HOST);
    }

    @Override
    public boolean isLocked(String vnode) {
        return locks.isLocked(vnode);
    }

    public ChangeLocks locks() {
        return locks;
    }

    public RunningTotals running() {
        return running;
    }

    /** Changes when a vnode comes, goes or is described anew, but not when it only goes down or offline. */
    public long layoutVersion() {
        return layoutVersion;
    }

    @Override
    public List<String> takeChangedVnodes() {
        List<String> changed = List.copyOf(changedVnodes);
        changed.forEach(changedVnodes::remove);
        return changed;
    }

    public void put(Node node) {
        version++;
        Node was = nodes.put(node.name(), node);
        nodeRows.put(Key.of(node.name()), new KnownNode(node));
        changedVnodes.add(node.name());
        if (was == null
                || was.serial() != node.serial()
                || !was.host().equals(node.host())
                || was.sharesHost() != node.sharesHost()
                || !was.attributes().equals(node.attributes())) {
            layoutVersion++;
        }
    }

    public void removeNode(String name) {
        version++;
        nodes.remove(name);
        nodeRows.remove(Key.of(name));
        vnodeLoads.remove(name);
        changedVnodes.remove(name);
        layoutVersion++;
    }

    /** Replaces the entry with its id. */
    public void put(Holding holding) {
        LedgerEntry was = requireNonNull(entries.get(holding.id()));
        count(was, -1);
        put(holding, was.since());
    }

    /** Adds an entry. */
    public void put(Holding holding, Instant since) {
        LedgerEntry entry = new LedgerEntry(holding, since);
        index(entry);
        entryRows.put(Key.of(holding.id()), entry);
        if (holding.id() >= nextId) {
            nextId = holding.id() + 1;
            nextIdRow.put(Key.ALL, new NextNumber(nextId));
        }
    }

    public void remove(Holding holding) {
        entryRows.remove(Key.of(holding.id()));
        count(requireNonNull(entries.remove(holding.id())), -1);
    }

    private void index(LedgerEntry entry) {
        entries.put(entry.holding().id(), entry);
        count(entry, 1);
    }

    private void count(LedgerEntry entry, int sign) {
        Holding holding = entry.holding();
        version++;
        Instant end = Walltimes.endOf(entry);
        Map<Long, Holding> endingThen = byEnd.computeIfAbsent(end, first -> new TreeMap<>());
        endingThen.compute(holding.id(), (id, was) -> sign > 0 ? holding : null);
        if (endingThen.isEmpty()) {
            byEnd.remove(end);
        }
        if (holding.isSuspended()) {
            suspended.compute(holding.id(), (id, was) -> sign > 0 ? entry : null);
        }
        running.count(holding, sign);
        for (Allocation.Slot slot : holding.allocation().slots()) {
            vnodeLoads.computeIfAbsent(slot.vnode(), name -> new VnodeLoad()).count(entry, slot, sign);
            hostLoads.computeIfAbsent(slot.host(), name -> new HostLoad()).count(holding, slot, sign);
            changedVnodes.add(slot.vnode());
        }
    }
}
