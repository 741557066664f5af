package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.resource.Durations;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;

/** Reservations and jobs come, change and go at random, while shards crash and messages are delayed and repeated. */
class RandomReservationsTest {
    private static final int BUSY_SECONDS = 90;
    private static final int SEATS = 3;
    private static final Pattern SLOT = Pattern.compile("(n\\d):ncpus=(\\d+)");

    private final ReservationSite desk = new ReservationSite();
    private final SimulatedCluster cluster = desk.site.cluster;
    private final List<String> requests = new ArrayList<>();

    private final Set<String> queuesUsed = new HashSet<>();

    static LongStream seeds() {
        long first = Long.getLong("firstSeed", 1);
        return LongStream.range(first, first + Long.getLong("seeds", 12));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noConfirmedReservationIsBroken(long seed) {
        Random random = new Random(seed);
        desk.site.create(ObjectKind.RESOURCE, "seats", "type=long", "flag=q");
        desk.site.set(ObjectKind.SERVER, "", "resources_available.seats=" + SEATS);
        desk.site.set(ObjectKind.SCHED, "default", "strict_ordering=" + random.nextBoolean());
        desk.submit(desk.reserve(1, 10, "1:ncpus=2"), "select=1:ncpus=1");
        desk.site.pass(1);
        for (int second = 0; second < BUSY_SECONDS; second++) {
            for (int calls = random.nextInt(3); calls > 0; calls--) {
                requests.add(cluster.request(SimulatedCluster.ROOT, anyCall(random)));
            }
            cluster.settle();
            checkPromisesAreKept();
            tick();
        }
        desk.names(ObjectKind.RESERVATION).forEach(id -> desk.site.call(new Call.DeleteReservation(id)));
        IntStream.range(0, 40).forEach(second -> tick());

        assertThat(requests).allMatch(request -> cluster.answer(request).isPresent(), "is answered");
        assertThat(queuesUsed).as("queues that ran jobs").hasSizeGreaterThan(1);
        assertThat(desk.names(ObjectKind.RESERVATION)).isEmpty();
        assertThat(desk.names(ObjectKind.QUEUE)).containsExactly("workq");
        new Checks(cluster).replayEqualsLiveState();
    }

    /** A second passes, and jobs end as an agent would end them: when deleted, or just before their walltime. */
    private void tick() {
        desk.site.pass(1);
        for (Status job : started()) {
            long end = number(job, "stime")
                    + Durations.parse(job.get("Resource_List.walltime").orElseThrow())
                            .orElseThrow();
            if (job.get("job_state").orElseThrow().equals("E")
                    || end <= cluster.now().getEpochSecond() + 1) {
                desk.site.end(job.name());
            }
        }
    }

    private Call anyCall(Random random) {
        List<String> known = desk.names(ObjectKind.RESERVATION);
        String id = known.isEmpty() ? "R0" : known.get(random.nextInt(known.size()));
        String select = (1 + random.nextInt(3)) + ":ncpus=" + (1 + random.nextInt(4));
        int start = 1 + random.nextInt(15);
        int length = 3 + random.nextInt(20);
        String seats = "seats=" + random.nextInt(SEATS);
        return switch (random.nextInt(12)) {
            case 0, 1 ->
                new Call.SubmitReservation(
                        desk.wish(start, length, select, "Resource_List." + seats),
                        "",
                        List.of(),
                        random.nextInt(3) - 1);
            case 2 ->
                new Call.SubmitReservation(
                        desk.wish(start, length, select, "reserve_rrule=FREQ=MINUTELY;COUNT=2", "reserve_timezone=UTC"),
                        "",
                        List.of(),
                        5);
            case 3 -> new Call.AlterReservation(id, Map.of("reserve_duration", Integer.toString(length)), 5);
            case 4 -> new Call.AlterReservation(id, Map.of("reserve_start", desk.time(start)), 0);
            case 5 -> new Call.DeleteReservation(id);
            case 6, 7, 8 -> ReservationSite.job(ReservationSite.queueOf(id), "select=1:ncpus=1", "walltime=" + length);
            default -> ReservationSite.job("workq", "select=" + select, seats, "walltime=" + length);
        };
    }

    /**
     * Running reservations and the jobs outside them fit the vnodes and the pool. The jobs inside fit their reservation,
     * and wait only while it is full.
     */
    private void checkPromisesAreKept() {
        long seats = 0;
        Map<String, Long> onVnodes = new TreeMap<>();
        Map<String, Map<String, Long>> room = new TreeMap<>();
        for (Status reservation : cluster.truth()
                .query(Query.all(ObjectKind.RESERVATION), SimulatedCluster.ROOT)
                .orThrow()) {
            if (reservation.get("reserve_state").orElseThrow().equals("RESV_RUNNING")) {
                seats += seatsOf(reservation);
                String vnodes = reservation.get("resv_nodes").orElseThrow();
                count(vnodes, 1, onVnodes);
                count(
                        vnodes,
                        1,
                        room.computeIfAbsent(reservation.get("queue").orElseThrow(), first -> new TreeMap<>()));
            }
        }
        for (Status job : started()) {
            String queue = job.get("queue").orElseThrow();
            String vnodes = job.get("exec_vnode").orElseThrow();
            queuesUsed.add(queue);
            if (queue.equals("workq")) {
                seats += seatsOf(job);
                count(vnodes, 1, onVnodes);
            } else if (job.get("job_state").orElseThrow().equals("R")) {
                count(vnodes, -1, room.computeIfAbsent(queue, first -> new TreeMap<>()));
            }
        }
        assertThat(onVnodes.values()).allMatch(cpus -> cpus <= FakeAgent.CPUS, "fits the vnode");
        room.forEach((queue, left) -> assertThat(left.values()).as(queue).allMatch(cpus -> cpus >= 0, "was reserved"));
        assertThat(seats).as("seats taken").isLessThanOrEqualTo(SEATS);
        if (jobsIn("E").isEmpty()) {
            jobsIn("Q")
                    .forEach(job -> assertThat(
                                    room.getOrDefault(job.get("queue").orElseThrow(), Map.of())
                                            .values())
                            .as("the room that %s is kept from: %s", job.name(), job.get("comment"))
                            .allMatch(cpus -> cpus == 0));
        }
    }

    private static long seatsOf(Status status) {
        return status.get("Resource_List.seats").map(Long::parseLong).orElse(0L);
    }

    private List<Status> started() {
        return jobsIn("RE");
    }

    private List<Status> jobsIn(String states) {
        return cluster.truth()
                .query(Query.all(ObjectKind.JOB).where(Criterion.is("job_state", states)), SimulatedCluster.ROOT)
                .orThrow();
    }

    private static long number(Status status, String attribute) {
        return Long.parseLong(status.get(attribute).orElseThrow());
    }

    private static void count(String vnodes, int sign, Map<String, Long> cpus) {
        SLOT.matcher(vnodes)
                .results()
                .forEach(slot -> cpus.merge(slot.group(1), sign * Long.parseLong(slot.group(2)), Long::sum));
    }
}
