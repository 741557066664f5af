package org.millrace.scheduler.prospect;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.millrace.model.job.JobId;
import org.millrace.model.status.Explanation;
import org.millrace.scheduler.placement.Sieve;
import org.millrace.scheduler.policy.LimitReached;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.WaitReason;
import org.millrace.schemas.scheduler.WaitReason.Rule;

/**
 * How a job stands with its scheduler.
 *
 * @param place in the order, from 1
 * @param waiting how many jobs are in the order, with this one
 * @param chances one for each of its requests
 */
public record Prospect(int place, int waiting, List<Chance> chances, Outlook outlook) {
    /**
     * @param reasons all that keep the request back, the foremost first
     * @param opens when its window opens or its {@code alt_wait} ends, if that is among the reasons
     * @param keptFor the jobs ahead of it that it would delay, if only they are in its way
     */
    public record Chance(
            List<WaitReason> reasons,
            List<LimitReached> limits,
            Optional<Instant> opens,
            List<JobId> keptFor,
            List<Sieve> sieves) {
        public boolean isHopeless() {
            return reasons.stream().anyMatch(WaitReason::never);
        }

        public boolean waitsFor(Rule... rules) {
            return reasons.stream().map(WaitReason::rule).anyMatch(List.of(rules)::contains);
        }
    }

    /** When it will start, or why nobody can tell. */
    public sealed interface Outlook {}

    /** @param victims how many running jobs it would preempt */
    public record Start(Explanation.Basis basis, Instant at, Allocation allocation, int victims) implements Outlook {}

    public enum Unforeseeable implements Outlook {
        /** It would not start even on an idle cluster. */
        NEEDS_A_CHANGE,
        /** Its queue or its scheduler starts nothing. */
        STOPPED,
        /** It lacks what a script counts, or what jobs of other partitions hold. */
        HELD_ELSEWHERE,
        /** Windows, dedicated time and reservations leave it no stretch that is long enough. */
        NO_OPENING,
        NO_WALLTIME,
        LONG_QUEUE_UNDER_LIMIT,
        /** It runs only inside its reservation. */
        RESERVED
    }
}
