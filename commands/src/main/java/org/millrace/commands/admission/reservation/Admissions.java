package org.millrace.commands.admission.reservation;

import java.util.List;
import java.util.SortedMap;
import org.millrace.commands.admission.count.QueuedCounts;
import org.millrace.commands.admission.job.Destinations;
import org.millrace.commands.admission.job.JobNumbers;
import org.millrace.commands.admission.job.QueueEntry;
import org.millrace.commands.admission.job.ResourceRules;
import org.millrace.commands.admission.job.Rights;
import org.millrace.commands.admission.job.Submissions;
import org.millrace.commands.hook.HookGate;
import org.millrace.commands.reservation.Specs;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;
import org.millrace.model.error.PbsError;
import org.millrace.model.reservation.ReservationId;
import org.millrace.model.reservation.ReservationId.Sort;
import org.millrace.model.reservation.ReservedQueues;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.reservation.ReservationCommand;
import org.millrace.schemas.reservation.ReservationSpec;
import org.millrace.schemas.reservation.ReservedQueueCommand.AlterReservation;
import org.millrace.schemas.reservation.ReservedQueueCommand.SubmitReservation;
import org.millrace.schemas.reservation.ReservedQueueEvent;

/** Admission's part in requests about reservations: who may ask, the number, and whether there are jobs. */
public final class Admissions {
    private final JobNumbers numbers;
    private final QueuedCounts counts;
    private final ReservationQueues queues;

    public Admissions(JobNumbers numbers, QueuedCounts counts, ReservationQueues queues) {
        this.numbers = numbers;
        this.counts = counts;
        this.queues = queues;
    }

    public void submit(SubmitReservation command, Step step) {
        Config config = step.config();
        Identity owner = step.caller();
        Submissions.requireWelcome(owner, config);
        HookGate.requirePassed(HookEvent.RESVSUB, step);
        if (command.hosts().isEmpty()) {
            requireMayReserve(owner, config.server());
        } else {
            step.require(Role.OPERATOR);
        }
        String like = confinedTo(command.destination(), owner, config);
        List<SortedMap<String, String>> lists =
                Submissions.resourceLists(command.requests(), ResourceLists.among(command.attributes()), step);
        ReservationSpec spec = Specs.submitted(command, lists, like, config, step.now());
        ReservationId id = new ReservationId(sortOf(spec), numbers.nextNumber(config));
        while (config.queue(id.queue()).isPresent()) {
            id = new ReservationId(id.sort(), id.number() + 1);
        }
        step.emit(new ReservedQueueEvent.ReservationAdmitted(id));
        queues.create(id, step);
        step.handOver(
                Address.job(id.number()),
                new ReservationCommand.CreateReservation(id, owner, spec, command.waitSeconds()));
    }

    public void alter(AlterReservation command, Step step) {
        ResourceRules.requireMayAsk(
                ResourceLists.among(command.changes()),
                Rights.of(step),
                step.config().resources());
        boolean hasJobs = counts.inQueue(command.id().queue()).jobs() > 0;
        step.handOver(Address.job(command.id().number()), new ReservationCommand.ReviseReservation(command, hasJobs));
    }

    private static Sort sortOf(ReservationSpec spec) {
        if (!spec.hosts().isEmpty()) {
            return Sort.MAINTENANCE;
        }
        return spec.attribute("reserve_rrule").isPresent() ? Sort.STANDING : Sort.ADVANCE;
    }

    private static void requireMayReserve(Identity owner, ConfigObject server) {
        if (!server.flag("resv_enable")) {
            throw PbsError.RESERVATION_USER.exception().advising("the server has resv_enable = False");
        }
        if (server.flag("acl_resv_host_enable")
                && !server.accessList("acl_resv_hosts").admitsHost(owner.host())) {
            throw PbsError.RESERVATION_HOST.exception().advising("acl_resv_hosts leaves out " + owner.host());
        }
        if (server.flag("acl_resv_group_enable")
                && !server.accessList("acl_resv_groups").admitsMember(owner)) {
            throw PbsError.RESERVATION_GROUP
                    .exception()
                    .advising("acl_resv_groups leaves out the groups of " + owner.user());
        }
        if (server.flag("acl_resv_user_enable")
                && !server.accessList("acl_resv_users").admitsUser(owner)) {
            throw PbsError.RESERVATION_USER.exception().advising("acl_resv_users leaves out " + owner);
        }
    }

    /** Naming a queue must not open vnodes to someone whose jobs it would turn away. */
    private static String confinedTo(String destination, Identity owner, Config config) {
        if (destination.isBlank() || (destination.startsWith("@") && config.isThisServer(destination.substring(1)))) {
            return "";
        }
        ConfigObject queue = Destinations.resolve(destination, config);
        if (!queue.isExecutionQueue() || ReservedQueues.isReserved(queue)) {
            throw PbsError.WRONG_QUEUE_TYPE.exception().advising("name an ordinary execution queue");
        }
        QueueEntry.requireListed(owner, queue);
        return queue.name();
    }
}
