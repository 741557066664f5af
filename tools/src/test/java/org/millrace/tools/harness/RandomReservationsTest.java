package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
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
    private static final Pattern SLOT = Pattern.compile("(n\\d):ncpus=(\\d+)");

    private final ReservationSite desk = new ReservationSite();
    private final SimulatedCluster cluster = desk.site.cluster;
    private final List<String> requests = new ArrayList<>();

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("seeds", 12));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noConfirmedReservationIsBroken(long seed) {
        Random random = new Random(seed);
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
        return switch (random.nextInt(12)) {
            case 0, 1 ->
                new Call.SubmitReservation(desk.wish(start, length, select), "", List.of(), random.nextInt(3) - 1);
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
            default -> ReservationSite.job("workq", "select=" + select, "walltime=" + length);
        };
    }

    /** Running reservations and the jobs outside them fit the vnodes, and the jobs inside fit their reservation. */
    private void checkPromisesAreKept() {
        Map<String, Long> onVnodes = new TreeMap<>();
        Map<String, Map<String, Long>> room = new TreeMap<>();
        for (Status reservation : cluster.truth()
                .query(Query.all(ObjectKind.RESERVATION), SimulatedCluster.ROOT)
                .orThrow()) {
            if (reservation.get("reserve_state").orElseThrow().equals("RESV_RUNNING")) {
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
            if (queue.equals("workq")) {
                count(vnodes, 1, onVnodes);
            } else if (job.get("job_state").orElseThrow().equals("R")) {
                count(vnodes, -1, room.computeIfAbsent(queue, first -> new TreeMap<>()));
            }
        }
        assertThat(onVnodes.values()).allMatch(cpus -> cpus <= FakeAgent.CPUS, "fits the vnode");
        room.forEach((queue, left) -> assertThat(left.values()).as(queue).allMatch(cpus -> cpus >= 0, "was reserved"));
    }

    private List<Status> started() {
        return cluster.truth()
                .query(Query.all(ObjectKind.JOB).where(Criterion.is("job_state", "RE")), SimulatedCluster.ROOT)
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
