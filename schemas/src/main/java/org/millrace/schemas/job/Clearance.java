package org.millrace.schemas.job;

import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.request.Request;

/**
 * The {@code runjob} hooks' leave to start, with what they changed. The changes last for that run only.
 *
 * @param attributes {@code Output_Path} and {@code Error_Path}, as they are stored
 * @param resources job-wide ones that no ledger counts, as canonical text; an empty value unsets
 * @param environment the name of a payload whose variables replace the job's
 */
public record Clearance(
        SortedMap<String, String> attributes,
        SortedMap<String, String> resources,
        @Nullable String environment) {
    public static final Clearance UNCHANGED =
            new Clearance(Collections.emptySortedMap(), Collections.emptySortedMap(), null);

    public Request appliedTo(Request request) {
        SortedMap<String, String> all = new TreeMap<>(request.resources());
        resources.forEach((name, value) -> all.compute(name, (same, old) -> value.isEmpty() ? null : value));
        return new Request(request.asked(), all, request.chunks(), request.place());
    }
}
