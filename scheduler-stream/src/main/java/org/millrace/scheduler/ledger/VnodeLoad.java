package org.millrace.scheduler.ledger;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import org.millrace.model.request.Place;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerRow.LedgerEntry;

/** What is allocated on one vnode. */
public final class VnodeLoad {
    private final SortedMap<String, Long> assigned = new TreeMap<>();
    private final NavigableMap<Long, Tenancy> allocations = new TreeMap<>();
    private final Map<Place.Sharing, Integer> slotsBySharing = new EnumMap<>(Place.Sharing.class);

    private int slotsInMaintenance;

    public long assigned(String resource) {
        return assigned.getOrDefault(resource, 0L);
    }

    public SortedSet<Long> allocations() {
        return Collections.unmodifiableSortedSet(allocations.navigableKeySet());
    }

    public Collection<Tenancy> tenancies() {
        return Collections.unmodifiableCollection(allocations.values());
    }

    public boolean isIdle() {
        return allocations.isEmpty();
    }

    /** Suspended ones do not count. */
    public boolean hasRunningJobs() {
        return !slotsBySharing.isEmpty();
    }

    public boolean isInMaintenance() {
        return slotsInMaintenance > 0;
    }

    VnodeLoad copy() {
        VnodeLoad copy = new VnodeLoad();
        copy.assigned.putAll(assigned);
        copy.allocations.putAll(allocations);
        copy.slotsBySharing.putAll(slotsBySharing);
        copy.slotsInMaintenance = slotsInMaintenance;
        return copy;
    }

    /** Whether some job here holds the vnode in this way, given the vnode's own setting. */
    public boolean isHeld(Place.Sharing way, VnodeSharing setting) {
        for (Place.Sharing asked : slotsBySharing.keySet()) {
            if (setting.resolve(asked) == way) {
                return true;
            }
        }
        return false;
    }

    /** Counts a slot in, or with a sign of -1 out. */
    void count(LedgerEntry entry, Allocation.Slot slot, int sign) {
        Holding holding = entry.holding();
        List<Allocation.Amount> held = holding.held(slot);
        for (Allocation.Amount amount : held) {
            Counts.add(assigned, amount.resource(), sign * amount.amount());
        }
        if (!holding.isSuspended()) {
            slotsBySharing.merge(holding.sharing(), sign, (was, more) -> was + more == 0 ? null : was + more);
        }
        slotsInMaintenance += holding.isInMaintenance() ? sign : 0;
        if (sign > 0) {
            allocations
                    .computeIfAbsent(holding.id(), first -> new Tenancy(entry, new ArrayList<>()))
                    .amounts()
                    .addAll(held);
        } else {
            allocations.remove(holding.id());
        }
    }
}
