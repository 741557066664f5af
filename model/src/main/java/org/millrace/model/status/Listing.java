package org.millrace.model.status;

import java.util.List;
import java.util.stream.StreamSupport;
import org.millrace.model.error.PbsError;

/**
 * The answer to a query.
 *
 * @param found in the order asked for, else in the order of their kind. It may be made as it is read
 * @param missing the names that gave no status, each with the reason
 */
public record Listing(Iterable<Status> found, List<Missing> missing) {
    public record Missing(String name, PbsError error) {}

    /** Everything found; fails if anything that was named is missing. */
    public List<Status> orThrow() {
        if (!missing.isEmpty()) {
            throw missing.get(0).error().about(missing.get(0).name());
        }
        return StreamSupport.stream(found.spliterator(), false).toList();
    }
}
