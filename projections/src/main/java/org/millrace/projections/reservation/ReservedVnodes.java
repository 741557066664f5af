package org.millrace.projections.reservation;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Place;
import org.millrace.model.reservation.ReservationId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.reservation.Plan;
import org.millrace.schemas.reservation.Reservation;
import org.millrace.schemas.scheduler.Allocation;

/** What reservations add to the status of vnodes, worked out once for a listing. */
public final class ReservedVnodes {
    private final Map<String, Set<ReservationId>> ids = new HashMap<>();
    private final Map<String, Map<String, Long>> held = new HashMap<>();
    private final Map<String, Set<Place.Sharing>> ways = new HashMap<>();
    private final Set<String> runningQueues = new HashSet<>();
    private final Function<JobId, Optional<Job>> jobs;

    public ReservedVnodes(ReservationIndex reservations, Function<JobId, Optional<Job>> jobs) {
        this.jobs = jobs;
        reservations.all().forEach(reservation -> reservation.heldPlan().ifPresent(plan -> add(reservation, plan)));
    }

    private void add(Reservation reservation, Plan plan) {
        plan.placementsFrom(reservation.current()).stream()
                .flatMap(placement -> placement.slots().stream())
                .forEach(slot -> ids.computeIfAbsent(slot.vnode(), first -> new LinkedHashSet<>())
                        .add(reservation.id()));
        if (reservation.stage() == Reservation.Stage.RUNNING) {
            runningQueues.add(reservation.id().queue());
            Allocation placement = plan.placement(reservation.current());
            for (Allocation.Slot slot : placement.slots()) {
                count(placement, slot, held.computeIfAbsent(slot.vnode(), first -> new HashMap<>()));
                ways.computeIfAbsent(slot.vnode(), first -> EnumSet.noneOf(Place.Sharing.class))
                        .add(reservation.spec().request().place().sharing());
            }
        }
    }

    /** The reservations that have the vnode now or later. */
    public Set<ReservationId> on(String vnode) {
        return ids.getOrDefault(vnode, Set.of());
    }

    /** How the reservations that run on the vnode asked to share it. */
    public Set<Place.Sharing> sharingOn(String vnode) {
        return ways.getOrDefault(vnode, Set.of());
    }

    /** What running reservations hold on the vnode that their jobs there do not, by resource. */
    public Map<String, Long> unusedOn(String vnode, Stream<JobId> tenants) {
        if (!held.containsKey(vnode)) {
            return Map.of();
        }
        Map<String, Long> used = new HashMap<>();
        tenants.flatMap(id -> jobs.apply(id).stream())
                .filter(job -> runningQueues.contains(job.spec().queue()))
                .flatMap(job -> job.run().stream())
                .map(Run::held)
                .forEach(allocation -> allocation.slots().stream()
                        .filter(slot -> slot.vnode().equals(vnode))
                        .forEach(slot -> count(allocation, slot, used)));
        Map<String, Long> unused = new HashMap<>(held.get(vnode));
        unused.replaceAll((resource, amount) -> Math.max(0, amount - used.getOrDefault(resource, 0L)));
        return unused;
    }

    private static void count(Allocation allocation, Allocation.Slot slot, Map<String, Long> sums) {
        allocation.amounts(slot).forEach(amount -> sums.merge(amount.resource(), amount.amount(), Long::sum));
    }
}
