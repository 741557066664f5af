package org.millrace.scheduler.placement;

import java.util.List;
import java.util.Map;
import org.millrace.model.request.Place;

/**
 * A request, made ready for placing on one topology.
 *
 * @param hardestFirst the same runs of chunks, those with the least choice first
 * @param totals of each consumable over all chunks, in the order first named, without zeros
 */
record Demand(List<Chunks> inOrder, List<Chunks> hardestFirst, Map<String, Long> totals, Place place) {

    /** Equal chunks, numbered from {@code first}. */
    record Chunks(int first, int count, Shape shape) {}

    int chunkCount() {
        return inOrder.stream().mapToInt(Chunks::count).sum();
    }
}
