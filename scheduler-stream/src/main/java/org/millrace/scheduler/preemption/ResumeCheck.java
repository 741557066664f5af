package org.millrace.scheduler.preemption;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.millrace.model.calendar.Span;
import org.millrace.scheduler.calendar.Booking;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.calendar.Room;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.policy.Applicant;
import org.millrace.scheduler.policy.SchedulingPolicy;
import org.millrace.scheduler.policy.WaitComments;
import org.millrace.scheduler.supply.Capacity;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Holding;

/** Whether a suspended run can take back all that it released. What it retained is not asked for again. */
public final class ResumeCheck {
    private final SchedulingPolicy policy;
    private final Calendar calendar;
    private final Ledger ledger;

    public ResumeCheck(SchedulingPolicy policy, Calendar calendar) {
        this.policy = policy;
        this.calendar = calendar;
        this.ledger = calendar.ledger();
    }

    /**
     * An offline vnode only keeps new jobs off, so its suspended ones may finish.
     *
     * @param promised to others, and not to be disturbed in the time that the run has left
     */
    public boolean allows(Holding job, Duration left, List<Booking> promised) {
        return hasAmountsNow(job)
                && job.allocation().slots().stream()
                        .noneMatch(slot -> ledger.loadOf(slot.vnode()).isInMaintenance())
                && downVnode(job).isEmpty()
                && policy.check(applicant(job), ledger.running()).isEmpty()
                && (calendar.bookings().confines(job.holder().queue())
                        || calendar.leavesReservedPools(job.releasedAmounts(), Span.lasting(calendar.now(), left)))
                && room(job, promised).isFree(Span.lasting(calendar.now(), left));
    }

    /** For {@code admin-resume}, which needs no scheduler and looks only at the present. */
    public Optional<String> obstacleForAdmin(Holding job) {
        return downVnode(job)
                .map(vnode -> "vnode " + vnode + " is down")
                .or(() -> policy.checkLimitsAndResources(applicant(job), ledger.running())
                        .map(WaitComments::of))
                .or(() -> hasAmountsNow(job)
                                && room(job, List.of()).isFree(Span.lasting(calendar.now(), Duration.ofMillis(1)))
                        ? Optional.empty()
                        : Optional.of("what the job released on its vnodes is in use"));
    }

    public Room room(Holding job, List<Booking> promised) {
        return new Room(calendar, job, released(job), promised);
    }

    public static Allocation released(Holding job) {
        return job.allocation().keeping(resource -> !job.holds(resource));
    }

    /** Most runs that must wait fail here, at little cost. Its processes know their GPUs by number, so no others will do. */
    private boolean hasAmountsNow(Holding job) {
        Capacity capacity = calendar.placer().capacity();
        for (Allocation.Slot slot : job.allocation().slots()) {
            int vnode = capacity.topology().numberOf(slot.vnode()).orElseThrow();
            for (Allocation.Amount amount : job.allocation().amounts(slot)) {
                String resource = amount.resource();
                if (amount.amount() > 0
                        && !job.holds(resource)
                        && capacity.knows(resource)
                        && amount.amount()
                                > capacity.levels(resource).onVnode(vnode)
                                        - ledger.loadOf(slot.vnode()).assigned(resource)) {
                    return false;
                }
            }
            if (!job.holds("ngpus") && slot.gpus().stream().anyMatch(ledger.loadOfHost(slot.host())::isTaken)) {
                return false;
            }
        }
        return true;
    }

    private Optional<String> downVnode(Holding job) {
        return job.allocation().slots().stream()
                .map(Allocation.Slot::vnode)
                .filter(vnode -> ledger.node(vnode).filter(Node::up).isEmpty())
                .findFirst();
    }

    private static Applicant applicant(Holding job) {
        return new Applicant(job.holder(), Collections.emptySortedMap(), job.releasedAmounts());
    }
}
