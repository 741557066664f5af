package org.millrace.scheduler.reservation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.millrace.owner.Step;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.supply.Capacity;
import org.millrace.scheduler.supply.Levels;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.reservation.BookingEvent;
import org.millrace.schemas.reservation.BookingRow.Promise;
import org.millrace.schemas.reservation.Occurrence;
import org.millrace.schemas.reservation.Plan;
import org.millrace.schemas.reservation.Plan.Health;
import org.millrace.schemas.reservation.ReservationCommand;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Holding;

/** Moves reservations off vnodes that are out of service, too small or taken for maintenance, or marks them degraded. */
public final class Reconfirmation {
    private final Promises promises;
    private final Calendar calendar;
    private final Step step;
    private final List<Promise> maintenance;

    public Reconfirmation(Promises promises, Calendar calendar, Step step) {
        this.promises = promises;
        this.calendar = calendar;
        this.step = step;
        this.maintenance =
                promises.all().stream().filter(Promise::isMaintenance).toList();
    }

    /** The oldest reservation has the first choice. */
    public void run() {
        promises.all().stream().filter(promise -> !promise.isMaintenance()).forEach(this::mend);
    }

    private void mend(Promise promise) {
        List<Allocation> placements = new ArrayList<>(promise.plan().byOccurrence());
        Health worst = Health.SOUND;
        for (int index = promise.current(); index < placements.size(); index++) {
            Health health =
                    health(placements.get(index), promise.spec().occurrences().get(index));
            Optional<Allocation> moved = health == Health.SOUND ? Optional.empty() : move(promise, index);
            if (moved.isPresent()) {
                placements.set(index, moved.get());
            } else if (health.compareTo(worst) > 0) {
                worst = health;
            }
        }
        if (worst != promise.plan().health()
                || !placements.equals(promise.plan().byOccurrence())) {
            Plan mended = Plan.of(promise.plan().partition(), placements, worst);
            adopt(
                    promise,
                    Siting.fitsRecord(mended)
                            ? mended
                            : Plan.of(mended.partition(), promise.plan().byOccurrence(), Health.DEGRADED));
        }
    }

    private void adopt(Promise promise, Plan plan) {
        if (!plan.equals(promise.plan())) {
            step.emit(new BookingEvent.Booked(promise.with(plan)));
            step.send(Address.job(promise.id().number()), new ReservationCommand.FollowPlan(promise.id(), plan));
        }
    }

    private Optional<Allocation> move(Promise promise, int index) {
        Occurrence occurrence = promise.spec().occurrences().get(index);
        Siting siting = new Siting(calendar, step.shard().partition(), promise.id(), promise.spec());
        List<Allocation> jobs = index == promise.current()
                ? BookingDesk.jobsOf(promise.id(), calendar.ledger())
                        .map(Holding::allocation)
                        .toList()
                : List.of();
        if (jobs.isEmpty()) {
            return siting.find(occurrence);
        }
        Set<String> outgrown = outgrownBy(promise.plan().placement(index));
        // A vnode is not given up while one of the reservation's jobs is still on it.
        Predicate<Allocation.Slot> isLost =
                slot -> outgrown.contains(slot.vnode()) || health(slot, occurrence) != Health.SOUND;
        boolean inUse = jobs.stream().flatMap(job -> job.slots().stream()).anyMatch(isLost);
        return inUse ? Optional.empty() : siting.patch(promise.plan().placement(index), occurrence, isLost);
    }

    private Health health(Allocation placement, Occurrence occurrence) {
        Health worst = placement.slots().stream()
                .map(slot -> health(slot, occurrence))
                .max(Comparator.naturalOrder())
                .orElse(Health.SOUND);
        return worst == Health.SOUND && !outgrownBy(placement).isEmpty() ? Health.DEGRADED : worst;
    }

    /** The vnodes that by now have less of some resource than the placement takes. */
    private Set<String> outgrownBy(Allocation placement) {
        Capacity capacity = calendar.placer().capacity();
        Map<List<String>, Long> taken = new HashMap<>();
        Set<String> outgrown = new HashSet<>();
        for (Allocation.Slot slot : placement.slots()) {
            Optional<Integer> vnode = capacity.topology().numberOf(slot.vnode());
            for (Allocation.Amount amount : placement.amounts(slot)) {
                long total = taken.merge(List.of(slot.vnode(), amount.resource()), amount.amount(), Levels::sum);
                if (vnode.isPresent()
                        && capacity.knows(amount.resource())
                        && total > capacity.levels(amount.resource()).onVnode(vnode.get())) {
                    outgrown.add(slot.vnode());
                }
            }
        }
        return outgrown;
    }

    private Health health(Allocation.Slot slot, Occurrence occurrence) {
        for (Promise work : maintenance) {
            if (work.spec().occurrences().get(0).overlaps(occurrence)
                    && work.spec().hosts().contains(slot.host())) {
                return Health.IN_CONFLICT;
            }
        }
        return calendar.ledger()
                        .node(slot.vnode())
                        .filter(vnode -> !vnode.offline()
                                && (vnode.up() || calendar.ledger().isLocked(vnode.name())))
                        .isPresent()
                ? Health.SOUND
                : Health.DEGRADED;
    }
}
