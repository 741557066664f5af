package org.millrace.commands.admission.job;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.millrace.commands.admission.count.QueuedCounts;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.job.JobSpec;

/** Takes one job through routing queues to where it stays. Each queue is tried once, so a loop ends by itself. */
final class Router {
    /** Refusals that the same job may not meet later. */
    private static final Set<PbsError> PASSING = EnumSet.of(
            PbsError.QUEUE_NOT_ENABLED,
            PbsError.MAX_QUEUED,
            PbsError.ENTITY_COUNT_LIMIT,
            PbsError.ENTITY_RESOURCE_LIMIT,
            PbsError.RESOURCE_UNAVAILABLE);

    private static final int REASONS_SHOWN = 5;

    private final Config config;
    private final QueueEntry entry;
    private final Set<String> tried = new HashSet<>();
    private final List<String> reasons = new ArrayList<>();

    Router(Config config, QueuedCounts counts) {
        this.config = config;
        this.entry = new QueueEntry(config, counts);
    }

    static boolean mayPass(PbsException refusal) {
        return PASSING.contains(refusal.error());
    }

    /** The job in this queue or, if that routes, in the first that takes it. It stays in a routing queue to wait. */
    JobSpec send(Applicant job, ConfigObject queue, Arrival arrival) {
        tried.add(queue.name());
        JobSpec here = entry.enter(job, queue, arrival);
        return routes(queue) ? offerToDestinations(queue, job).orElse(here) : here;
    }

    /**
     * The job in a queue beyond the one where it has been waiting. It does not move just to wait in another started
     * routing queue, since in a loop it would then never come to rest.
     */
    JobSpec onwardFrom(ConfigObject queue, Applicant job) {
        if (!routes(queue)) {
            throw PbsError.RESOURCE_UNAVAILABLE.saying("Queue not started.");
        }
        tried.add(queue.name());
        return offerToDestinations(queue, job)
                .filter(spec -> !routes(config.requireQueue(spec.queue())))
                .orElseThrow(() -> PbsError.RESOURCE_UNAVAILABLE
                        .saying("No destination takes the job now")
                        .advising(reasons()));
    }

    private static boolean routes(ConfigObject queue) {
        return queue.isRoutingQueue() && queue.flag("started");
    }

    /** Empty if no destination takes the job now but one may later. */
    private Optional<JobSpec> offerToDestinations(ConfigObject queue, Applicant job) {
        List<String> destinations = queue.list("route_destinations");
        boolean mayTakeLater = destinations.isEmpty();
        for (String destination : destinations) {
            try {
                ConfigObject next = Destinations.resolve(destination, config);
                if (!tried.contains(next.name())) {
                    return Optional.of(send(job, next, Arrival.ROUTED));
                }
            } catch (PbsException refusal) {
                mayTakeLater |= mayPass(refusal);
                note(destination, refusal);
            }
        }
        if (mayTakeLater) {
            return Optional.empty();
        }
        throw PbsError.ROUTE_REJECTED
                .exception()
                .advising(reasons.isEmpty() ? "the routing queues form a loop" : reasons());
    }

    private void note(String destination, PbsException refusal) {
        if (refusal.error() != PbsError.ROUTE_REJECTED && reasons.size() < REASONS_SHOWN) {
            reasons.add(destination + ": " + (refusal.advice().isEmpty() ? refusal.getMessage() : refusal.advice()));
        }
    }

    private String reasons() {
        return String.join("; ", reasons);
    }
}
