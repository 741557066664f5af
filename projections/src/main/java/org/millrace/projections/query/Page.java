package org.millrace.projections.query;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Status;

/**
 * A stretch of a listing.
 *
 * @param next where the following page starts after; null if there is none
 */
public record Page(List<Status> items, @Nullable String next) {

    /**
     * Which stretch is wanted.
     *
     * @param after the {@code next} of the page before; null for the first page
     */
    public record Wanted(@Nullable String after, int limit, boolean reversed) {}

    /** Pages by name, which stays put while other objects come and go. */
    public static Page byName(Listing all, Wanted wanted) {
        Comparator<String> order = wanted.reversed() ? Comparator.reverseOrder() : Comparator.naturalOrder();
        String after = wanted.after();
        List<Status> rest = all.orThrow().stream()
                .filter(status -> after == null || order.compare(status.name(), after) > 0)
                .sorted(Comparator.comparing(Status::name, order))
                .toList();
        return rest.size() <= wanted.limit()
                ? new Page(rest, null)
                : new Page(
                        rest.subList(0, wanted.limit()),
                        rest.get(wanted.limit() - 1).name());
    }
}
