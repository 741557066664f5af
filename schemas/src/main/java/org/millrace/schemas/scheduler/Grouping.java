package org.millrace.schemas.scheduler;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.request.Request;
import org.millrace.schemas.admission.Tally;

/** What tells classes of requests apart besides queue, chunks and place. The less, the fewer classes there are. */
public record Grouping(boolean byUser, boolean byGroup, boolean byProject, List<String> resources, Sorting sorting) {
    public static final Grouping COARSEST = new Grouping(false, false, false, List.of(), Sorting.NONE);

    /** One that also tells requests apart by this resource. */
    public Grouping and(String resource) {
        List<String> more = Stream.concat(resources.stream(), Stream.of(resource))
                .distinct()
                .sorted()
                .toList();
        return new Grouping(byUser, byGroup, byProject, more, sorting);
    }

    /** Whether two jobs are equal in all that {@link #keyOf} can read of them. */
    public static boolean neverTellsApart(Candidate one, Candidate other) {
        return one.priority() == other.priority()
                && one.holder().equals(other.holder())
                && one.requests().equals(other.requests());
    }

    /** @param behind the key of the job's last eligible request before this one, if it has any */
    public ClassKey keyOf(Candidate candidate, int index, boolean deferred, @Nullable ClassKey behind) {
        Tally.Holder holder = candidate.holder();
        Request request = candidate.requests().get(index);
        SortedMap<String, String> relevant = new TreeMap<>();
        for (String resource : resources) {
            String value = request.resources().get(resource);
            if (value != null) {
                relevant.put(resource, value);
            }
        }
        Tally.Holder seen = new Tally.Holder(
                holder.queue(),
                byUser ? holder.user() : "",
                byGroup ? holder.group() : "",
                byProject ? holder.project() : "");
        return new ClassKey(
                seen,
                request.chunks(),
                request.place(),
                relevant,
                sorting.valuesOf(candidate, index, behind),
                deferred);
    }
}
