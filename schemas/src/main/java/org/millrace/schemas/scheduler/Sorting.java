package org.millrace.schemas.scheduler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.millrace.model.request.Request;

/**
 * What the order of jobs reads of a request. Requests that differ in it are in different classes, so that the members
 * of one class never overtake each other.
 *
 * @param byWait a class's members stand in the order in which they became eligible, not in rank order
 */
public record Sorting(boolean byPriority, boolean byWait, List<String> resources) {
    public static final Sorting NONE = new Sorting(false, false, List.of());

    public Turn turnOf(Candidate candidate, int request) {
        long rank = byWait ? candidate.eligibleSince().toEpochMilli() : candidate.rank();
        return new Turn(candidate.holder().queue(), rank, candidate.job(), request);
    }

    /** A request never goes before an earlier one of its job, so their values count too. A digest keeps keys short. */
    List<String> valuesOf(Candidate candidate, int request, @Nullable ClassKey behind) {
        List<String> values = new ArrayList<>();
        if (byPriority) {
            values.add(Integer.toString(candidate.priority()));
        }
        Request own = candidate.requests().get(request);
        resources.forEach(resource -> values.add(own.resources().getOrDefault(resource, "")));
        if (behind != null && !resources.isEmpty()) {
            values.add(UUID.nameUUIDFromBytes(
                            String.join("\n", behind.sortValues()).getBytes(UTF_8))
                    .toString());
        }
        return List.copyOf(values);
    }
}
