package org.millrace.scheduler.placement;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.millrace.model.request.Place;
import org.millrace.scheduler.provision.ChangeRules;

/**
 * A request, made ready for placing on one topology.
 *
 * @param hardestFirst the same runs of chunks, those with the least choice first
 * @param totals of each consumable over all chunks, in the order first named, without zeros
 * @param changes null unless a chunk names a provisioning resource
 */
record Demand(
        List<Chunks> inOrder,
        List<Chunks> hardestFirst,
        Map<String, Long> totals,
        Place place,
        @Nullable ChangeRules changes) {

    /** Equal chunks, numbered from {@code first}. */
    record Chunks(int first, int count, Shape shape) {}

    /** The same chunks with other shapes. Those that had one shape still do. */
    Demand reshaped(UnaryOperator<Shape> change) {
        IdentityHashMap<Shape, Shape> shapes = new IdentityHashMap<>(inOrder.size());
        UnaryOperator<Chunks> changed =
                chunks -> new Chunks(chunks.first(), chunks.count(), shapes.computeIfAbsent(chunks.shape(), change));
        return new Demand(
                inOrder.stream().map(changed).toList(),
                hardestFirst.stream().map(changed).toList(),
                totals,
                place,
                changes);
    }

    int chunkCount() {
        return inOrder.stream().mapToInt(Chunks::count).sum();
    }
}
