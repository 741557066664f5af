package org.millrace.scheduler.ledger;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.SchedulerRow.LedgerEntry;

/** A ledger's vnodes as they would be with some entries changed. It holds until the ledger changes. */
public final class Sketch implements Occupancy {
    private final Ledger ledger;
    private final Map<String, VnodeLoad> loads = new HashMap<>();
    private final Set<String> changedVnodes = new LinkedHashSet<>();

    public Sketch(Ledger ledger) {
        this.ledger = ledger;
    }

    /** Counts an entry in, or with a sign of -1 out. */
    public void count(LedgerEntry entry, int sign) {
        for (Allocation.Slot slot : entry.holding().allocation().slots()) {
            loads.computeIfAbsent(slot.vnode(), name -> ledger.loadOf(name).copy())
                    .count(entry, slot, sign);
            changedVnodes.add(slot.vnode());
        }
    }

    @Override
    public Optional<Node> node(String name) {
        return ledger.node(name);
    }

    @Override
    public boolean isLocked(String vnode) {
        return ledger.isLocked(vnode);
    }

    @Override
    public VnodeLoad loadOf(String vnode) {
        VnodeLoad changed = loads.get(vnode);
        return changed == null ? ledger.loadOf(vnode) : changed;
    }

    @Override
    public List<String> takeChangedVnodes() {
        List<String> changed = List.copyOf(changedVnodes);
        changedVnodes.clear();
        return changed;
    }
}
