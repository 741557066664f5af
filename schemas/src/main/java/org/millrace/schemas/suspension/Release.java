package org.millrace.schemas.suspension;

import java.util.List;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.millrace.model.preemption.ReleaseList;
import org.millrace.model.request.Request;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.scheduler.Allocation;

/**
 * How a suspension divided a run's consumables. Each is released whole or retained whole, on every vnode.
 *
 * @param released the job's total of each
 * @param restricted the server had a list of what to release
 */
public record Release(SortedMap<String, Long> released, List<String> retained, boolean restricted) {
    public static Release of(Request request, Allocation allocation, ResourceCatalog catalog, ReleaseList list) {
        SortedMap<String, Long> totals = request.consumed(catalog);
        // After qrun -H a run may hold what it never asked for.
        allocation
                .resources()
                .forEach(name -> totals.computeIfAbsent(name, absent -> allocation.total(name, allocation.slots())));
        List<String> retained = totals.keySet().stream().filter(list::retains).toList();
        totals.keySet().removeAll(retained);
        return new Release(totals, retained, list.isSet());
    }

    public Allocation releasedOf(Allocation whole) {
        return whole.keeping(name -> released.containsKey(name));
    }

    public Allocation retainedOf(Allocation whole) {
        return whole.keeping(retained::contains);
    }

    /** As in {@code (n1:ncpus=2)+(n2:ncpus=0)}, with a group for each slot. */
    public String byVnode(Allocation whole) {
        Allocation part = releasedOf(whole);
        return part.slots().stream()
                .map(slot -> part.amounts(slot).isEmpty() ? slot.vnode() + ":ncpus=0" : part.describe(slot))
                .collect(Collectors.joining(")+(", "(", ")"));
    }
}
