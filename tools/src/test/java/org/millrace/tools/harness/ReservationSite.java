package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.model.config.ObjectKind.RESERVATION;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;

/** The words that tests of reservations use with a simulated cluster. Times are seconds from now. */
final class ReservationSite {
    final PartitionedSite site = new PartitionedSite();

    static Map<String, String> attributes(String... settings) {
        Map<String, String> all = new TreeMap<>();
        Arrays.stream(settings).map(text -> text.split("=", 2)).forEach(parts -> all.put(parts[0], parts[1]));
        return all;
    }

    static Call job(String queue, String... resources) {
        return new Call.SubmitJob(new Submission(
                Map.of("queue", queue),
                List.of(attributes(resources)),
                new byte[0],
                List.of("/bin/true"),
                Map.of("PBS_O_WORKDIR", "/"),
                ""));
    }

    static String queueOf(String id) {
        return id.replaceFirst("\\..*", "");
    }

    String time(long fromNow) {
        return Long.toString(site.cluster.now().getEpochSecond() + fromNow);
    }

    Map<String, String> wish(long start, long length, String select, String... more) {
        Map<String, String> all = attributes(more);
        all.putAll(attributes(
                "reserve_start=" + time(start), "reserve_duration=" + length, "Resource_List.select=" + select));
        return all;
    }

    /** The answer, as in {@code R0.head CONFIRMED}. */
    String ask(long start, long length, String select, String... more) {
        return site.call(new Call.SubmitReservation(wish(start, length, select, more), "", List.of(), 10));
    }

    /** The id of a reservation that must be confirmed. */
    String reserve(long start, long length, String select, String... more) {
        String answer = ask(start, length, select, more);
        assertThat(answer).endsWith(" CONFIRMED");
        return answer.replaceFirst(" .*", "");
    }

    String alter(String id, String... changes) {
        return site.call(new Call.AlterReservation(id, attributes(changes), 10));
    }

    String submit(String queue, String... resources) {
        return site.call(job(queueOf(queue), resources));
    }

    String show(String id, String attribute) {
        return site.show(RESERVATION, id, attribute);
    }

    String stateOf(String job) {
        return site.job(job, "job_state");
    }

    List<String> names(ObjectKind kind) {
        return site.cluster.truth().query(Query.all(kind), SimulatedCluster.ROOT).orThrow().stream()
                .map(Status::name)
                .toList();
    }
}
