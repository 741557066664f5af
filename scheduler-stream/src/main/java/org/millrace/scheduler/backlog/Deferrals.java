package org.millrace.scheduler.backlog;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.job.JobId;
import org.millrace.scheduler.ledger.Walltimes;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.SchedulerRow.OpenOffer;

/** When the requests that have an {@code alt_wait} become eligible. */
public final class Deferrals {
    private record Due(Instant at, JobId job) {}

    private final NavigableSet<Due> dues =
            new TreeSet<>(Comparator.comparing(Due::at).thenComparing(Due::job));

    Deferrals() {}

    /** The requests of a job that are not eligible at this time. */
    static List<Integer> of(Candidate candidate, Instant now) {
        if (candidate.requests().size() == 1) {
            return List.of();
        }
        return IntStream.range(1, candidate.requests().size())
                .filter(request ->
                        !Alternatives.waitOf(candidate.requests(), request).isZero())
                .filter(request -> endOf(candidate, request).isAfter(now))
                .boxed()
                .toList();
    }

    public Optional<Instant> next() {
        return dues.isEmpty() ? Optional.empty() : Optional.of(dues.first().at());
    }

    public List<JobId> dueBy(Instant now, int most) {
        return dues.stream()
                .takeWhile(due -> !due.at().isAfter(now))
                .limit(most)
                .map(Due::job)
                .toList();
    }

    void add(OpenOffer offer) {
        dueOf(offer).ifPresent(dues::add);
    }

    void remove(OpenOffer offer) {
        dueOf(offer).ifPresent(dues::remove);
    }

    private static Optional<Due> dueOf(OpenOffer offer) {
        if (offer.deferred().isEmpty()) {
            return Optional.empty();
        }
        return offer.deferred().stream()
                .map(request -> endOf(offer.candidate(), request))
                .min(Comparator.naturalOrder())
                .map(at -> new Due(at, offer.candidate().job()));
    }

    /** When a request becomes eligible. */
    public static Instant endOf(Candidate candidate, int request) {
        Duration wait = Alternatives.waitOf(candidate.requests(), request);
        return candidate.eligibleSince().plus(Collections.min(List.of(wait, Walltimes.ENDLESS)));
    }
}
