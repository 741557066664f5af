package org.millrace.scheduler.ledger;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.provision.ChangeRow;
import org.millrace.schemas.scheduler.Allocation;

/**
 * The vnodes that take no new job because they are to change. A lock outlasts its allocation once the vnode's shard has
 * the order, since a hook that has begun cannot be called back.
 */
public final class ChangeLocks {
    private final Table<ChangeRow.ChangeLock> rows;
    private final Consumer<String> onChange;
    private final Map<String, ChangeRow.ChangeLock> byVnode = new TreeMap<>();
    private final Map<Long, SortedSet<String>> byAllocation = new HashMap<>();

    ChangeLocks(Store store, Consumer<String> onChange) {
        this.rows = new Table<>(store, "change-lock", ChangeRow.ChangeLock.class);
        this.onChange = onChange;
        rows.all().forEach(this::index);
    }

    public boolean isLocked(String vnode) {
        return byVnode.containsKey(vnode);
    }

    public Set<String> vnodes() {
        return Collections.unmodifiableSet(byVnode.keySet());
    }

    public boolean anyFor(long allocation) {
        return byAllocation.containsKey(allocation);
    }

    /** The allocation's vnodes whose shards have an order and have not answered it. */
    public List<String> orderedFor(long allocation) {
        return locksOf(allocation).stream()
                .filter(ChangeRow.ChangeLock::ordered)
                .map(ChangeRow.ChangeLock::vnode)
                .toList();
    }

    public void lock(Allocation allocation, boolean ordered) {
        for (String vnode : allocation.targets().keySet()) {
            ChangeRow.ChangeLock lock = new ChangeRow.ChangeLock(vnode, allocation.id(), ordered);
            rows.put(Key.of(vnode), lock);
            index(lock);
            onChange.accept(vnode);
        }
    }

    public void unlock(String vnode) {
        ChangeRow.ChangeLock lock = Objects.requireNonNull(byVnode.remove(vnode));
        rows.remove(Key.of(vnode));
        byAllocation.computeIfPresent(lock.allocation(), (allocation, vnodes) -> {
            vnodes.remove(vnode);
            return vnodes.isEmpty() ? null : vnodes;
        });
        onChange.accept(vnode);
    }

    /** For an allocation that has been given back. */
    public void unlockUnordered(long allocation) {
        if (anyFor(allocation)) {
            locksOf(allocation).stream().filter(lock -> !lock.ordered()).forEach(lock -> unlock(lock.vnode()));
        }
    }

    private List<ChangeRow.ChangeLock> locksOf(long allocation) {
        return byAllocation.getOrDefault(allocation, Collections.emptySortedSet()).stream()
                .map(byVnode::get)
                .toList();
    }

    private void index(ChangeRow.ChangeLock lock) {
        byVnode.put(lock.vnode(), lock);
        byAllocation
                .computeIfAbsent(lock.allocation(), first -> new TreeSet<>())
                .add(lock.vnode());
    }
}
