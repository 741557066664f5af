package org.millrace.schemas.scheduler;

import java.util.ArrayList;
import java.util.Collections;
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

    /** Whether two jobs are equal in all that {@link #keysOf} reads of them. */
    public boolean putsTogether(Candidate one, Candidate other) {
        return (!sorting.byPriority() || one.priority() == other.priority())
                && looksAlike(one.holder(), other.holder())
                && one.requests().equals(other.requests());
    }

    private boolean looksAlike(Tally.Holder one, Tally.Holder other) {
        return one.queue().equals(other.queue())
                && (!byUser || one.user().equals(other.user()))
                && (!byGroup || one.group().equals(other.group()))
                && (!byProject || one.project().equals(other.project()));
    }

    /** @param deferred in order, the requests that are not eligible yet */
    public List<ClassKey> keysOf(Candidate candidate, List<Integer> deferred) {
        List<ClassKey> keys = new ArrayList<>(candidate.requests().size());
        ClassKey lastEligible = null;
        for (int request = 0; request < candidate.requests().size(); request++) {
            boolean isDeferred = Collections.binarySearch(deferred, request) >= 0;
            ClassKey key = keyOf(candidate, request, isDeferred, lastEligible);
            keys.add(key);
            lastEligible = isDeferred ? lastEligible : key;
        }
        return keys;
    }

    /** @param behind the key of the job's last eligible request before this one, if it has any */
    private ClassKey keyOf(Candidate candidate, int index, boolean deferred, @Nullable ClassKey behind) {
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
