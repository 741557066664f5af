package org.millrace.commands.admission.job;

import java.util.List;
import java.util.Optional;
import org.millrace.commands.admission.count.QueuedCounts;
import org.millrace.commands.admission.count.QueuedLimitCheck;
import org.millrace.model.access.Identity;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.error.PbsError;
import org.millrace.model.partition.Partitions;
import org.millrace.model.request.Request;
import org.millrace.model.reservation.ReservedQueues;
import org.millrace.schemas.job.JobSpec;

/** The checks that a job passes to enter one queue. */
public final class QueueEntry {
    private final Config config;
    private final QueuedCounts counts;

    QueueEntry(Config config, QueuedCounts counts) {
        this.config = config;
        this.counts = counts;
    }

    /**
     * The job as it would be in this queue. What can never change its mind is checked first, so that a routing queue
     * does not keep a job waiting for a queue that would refuse it anyway.
     */
    JobSpec enter(Applicant job, ConfigObject queue, Arrival arrival) {
        ResourceRules rules = new ResourceRules(config, queue);
        List<Request> requests = Alternatives.each(
                job.asked().size(), index -> rules.build(job.asked().get(index)));
        if (!queue.isExecutionQueue() && !queue.isRoutingQueue()) {
            throw PbsError.QUEUE_NOT_ENABLED.exception().advising("queue " + queue.name() + " has no queue_type");
        }
        Optional.ofNullable(job.attributes().get(Partitions.ATTRIBUTE))
                .ifPresent(requested -> Partitions.requireAllowed(config, queue, requested));
        if (arrival != Arrival.MOVED_BY_MANAGER) {
            requireAccess(job.owner(), queue, arrival);
            Applicant.subjobs(job.attributes()).ifPresent(size -> requireArraySize(size, queue));
            Alternatives.checkEach(requests.size(), index -> rules.requireWithinBounds(requests.get(index)));
            requireEnabled(queue);
        }
        if (ReservedQueues.isReserved(queue)) {
            // Not even a manager may add to a reservation that is unconfirmed or has ended.
            requireEnabled(queue);
            Alternatives.checkEach(
                    requests.size(), index -> ReservedQueues.requireCompatible(requests.get(index), queue));
        }
        JobSpec spec = new JobSpec(queue.name(), job.rank(), job.attributes(), requests);
        QueuedLimitCheck.require(counts, config, job.counted(), job.tally(spec, config.resources()));
        return spec;
    }

    static void requireArraySize(int subjobs, ConfigObject serverOrQueue) {
        serverOrQueue.number("max_array_size").filter(most -> subjobs > most).ifPresent(most -> {
            throw PbsError.ARRAY_TOO_LARGE
                    .exception()
                    .advising("the array has " + subjobs + " subjobs, and " + serverOrQueue.title()
                            + " has max_array_size = " + most);
        });
    }

    private static void requireEnabled(ConfigObject queue) {
        if (!queue.flag("enabled")) {
            throw PbsError.QUEUE_NOT_ENABLED
                    .exception()
                    .advising(queue.title() + " takes no jobs until an operator runs qenable");
        }
    }

    private static void requireAccess(Identity owner, ConfigObject queue, Arrival arrival) {
        if (arrival == Arrival.DIRECT && queue.flag("from_route_only")) {
            throw PbsError.QUEUE_ACCESS_DENIED
                    .exception()
                    .advising(queue.title() + " takes jobs only from a routing queue");
        }
        requireListed(owner, queue);
    }

    /** Refuses someone whom the queue's access lists leave out. */
    public static void requireListed(Identity owner, ConfigObject queue) {
        if (queue.flag("acl_host_enable") && !queue.accessList("acl_hosts").admitsHost(owner.host())) {
            throw PbsError.BAD_HOST
                    .exception()
                    .advising("acl_hosts of " + queue.title() + " leaves out " + owner.host());
        }
        if (queue.flag("acl_user_enable") && !queue.accessList("acl_users").admitsUser(owner)) {
            throw PbsError.UNAUTHORIZED.exception().advising("acl_users of " + queue.title() + " leaves out " + owner);
        }
        if (queue.flag("acl_group_enable") && !queue.accessList("acl_groups").admitsMember(owner)) {
            throw PbsError.UNAUTHORIZED
                    .exception()
                    .advising("acl_groups of " + queue.title() + " leaves out the groups of " + owner.user());
        }
    }
}
