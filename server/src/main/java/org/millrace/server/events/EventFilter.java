package org.millrace.server.events;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.Spelling;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.codec.Families;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.OwnerKind;

/**
 * Chooses events. An event must meet every condition that is set, and any one value of each.
 *
 * @param jobs an array takes in its subjobs, and a subjob what happens to its whole array
 * @param users what they asked for, what names them, and what happens to their jobs
 * @param types events' names, in any case
 * @param until the first moment that is left out
 */
public record EventFilter(
        List<JobRef> jobs,
        List<String> nodes,
        List<String> users,
        List<String> types,
        @Nullable Instant since,
        @Nullable Instant until) {

    /** @throws PbsException if there is no such type */
    public EventFilter {
        types = types.stream().map(EventFilter::typeNamed).toList();
    }

    /** The name of every kind of event. */
    public static List<String> allTypes() {
        Stream<Class<?>> own = Arrays.stream(OwnerKind.values()).flatMap(kind -> kind.events().stream());
        return Families.members(Stream.concat(own, Stream.of(CommonEvent.class)).toList()).stream()
                .map(Class::getSimpleName)
                .distinct()
                .sorted()
                .toList();
    }

    private static String typeNamed(String typed) {
        List<String> known = allTypes();
        String nearest = Spelling.suggestion(typed, known);
        return known.stream()
                .filter(typed::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> PbsError.INVALID_REQUEST
                        .saying("no event has the type " + typed)
                        .advising(nearest.isEmpty() ? "the types are " + String.join(", ", known) : nearest));
    }

    /** @param ownerOf the user who owns the job with this number, if that is known */
    public boolean matches(LoggedEvent event, LongFunction<Optional<String>> ownerOf) {
        Instant at = event.record().at();
        if ((since != null && at.isBefore(since))
                || (until != null && !at.isBefore(until))
                || !(types.isEmpty() || types.contains(event.type()))) {
            return false;
        }
        if (jobs.isEmpty() && nodes.isEmpty() && users.isEmpty()) {
            return true;
        }
        Subjects named = Subjects.of(event.record());
        Stream<String> owners = named.jobs().stream().flatMap(job -> ownerOf.apply(job.number()).stream());
        return (jobs.isEmpty() || named.jobs().stream().anyMatch(this::isWanted))
                && (nodes.isEmpty() || nodes.stream().anyMatch(named.nodes()::contains))
                && (users.isEmpty()
                        || Stream.concat(named.users().stream(), owners).anyMatch(users::contains));
    }

    private boolean isWanted(JobId job) {
        return jobs.stream().anyMatch(wanted -> wanted.number() == job.number() && covers(wanted, job.index()));
    }

    private static boolean covers(JobRef wanted, @Nullable Integer index) {
        String subjobs = wanted.subjobs();
        return index == null || subjobs == null || IndexSet.parse(subjobs).contains(index);
    }
}
