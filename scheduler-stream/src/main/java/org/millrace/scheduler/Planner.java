package org.millrace.scheduler;

import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.Config;
import org.millrace.scheduler.backlog.RequestClass;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.placement.Placer;
import org.millrace.scheduler.policy.Applicant;
import org.millrace.scheduler.policy.SchedulingPolicy;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.Holding.GrantState;
import org.millrace.schemas.scheduler.WaitReason;

/** Judges one request at a time under one configuration: gates first, then vnodes. It records nothing. */
final class Planner {
    private final String partition;
    private final Config config;
    private final Ledger ledger;
    private final SchedulingPolicy policy;
    private @Nullable Placer placer;

    Planner(String partition, Config config, Ledger ledger) {
        this.partition = partition;
        this.config = config;
        this.ledger = ledger;
        this.policy = new SchedulingPolicy(config);
    }

    boolean isFor(Config current) {
        return config.equals(current);
    }

    SchedulingPolicy policy() {
        return policy;
    }

    Placer placer() {
        if (placer == null || placer.isOutOfDate()) {
            placer = new Placer(ledger, config.resources(), policy.nodeRank());
        }
        return placer;
    }

    /** The ledger entry for the first request of a class, if it can start now. */
    Optional<Holding> plan(RequestClass waiting, Candidate candidate) {
        int request = waiting.head().request();
        Applicant applicant = policy.applicant(candidate, request);
        if (stoppedBy(waiting, applicant).isPresent()) {
            return Optional.empty();
        }
        return placer().place(partition, candidate, request)
                .map(allocation -> new Holding(
                        allocation,
                        candidate.job(),
                        candidate.version(),
                        candidate.holder(),
                        applicant.amounts(),
                        candidate.requests().get(request).place().sharing(),
                        false,
                        needsGrant(candidate.holder(), applicant.amounts()) ? GrantState.ASKED : GrantState.NONE,
                        null));
    }

    /** Why the first request of a class cannot start now, unless it can. */
    Optional<WaitReason> obstacle(RequestClass waiting, Candidate candidate) {
        int request = waiting.head().request();
        return stoppedBy(waiting, policy.applicant(candidate, request))
                .or(() -> placer().obstacle(partition, candidate, request));
    }

    boolean needsGrant(Tally.Holder holder, SortedMap<String, Long> amounts) {
        return !policy.pools().touchedBy(holder.queue(), amounts).isEmpty();
    }

    private Optional<WaitReason> stoppedBy(RequestClass waiting, Applicant applicant) {
        return policy.check(applicant, ledger.running()).or(waiting::denial);
    }
}
