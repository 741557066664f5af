package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.tools.harness.SimulatedCluster.ROOT;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.envelope.OwnerKind;

/** What must hold of a simulated cluster, worked out from what users can see rather than from the ledger. */
final class Checks {
    private static final Pattern SLOT = Pattern.compile("([\\w-]+)((?::\\w+=\\w+)+)");

    private final SimulatedCluster cluster;
    private long jobEventsChecked;

    Checks(SimulatedCluster cluster) {
        this.cluster = cluster;
    }

    List<Status> unfinished() {
        return cluster.truth().query(Query.all(ObjectKind.JOB).with(Query.Option.SUBJOBS), ROOT).orThrow().stream()
                .filter(job -> !job.get("job_state").orElseThrow().equals("X"))
                .toList();
    }

    void nothingIsOvercommitted() {
        long jobEvents = cluster.shards().stream()
                .filter(shard -> shard.id().kind() == OwnerKind.JOBS)
                .mapToLong(shard -> shard.events().size())
                .sum();
        if (jobEvents == jobEventsChecked) {
            return;
        }
        jobEventsChecked = jobEvents;
        Query running = Query.all(ObjectKind.JOB)
                .with(Query.Option.SUBJOBS)
                .where(Criterion.is("job_state", "RE"))
                .showing(List.of("exec_vnode", "Resource_List.licences"));
        Map<String, Long> taken = new TreeMap<>();
        for (Status job : cluster.truth().query(running, ROOT).orThrow()) {
            job.get("exec_vnode").ifPresent(vnodes -> {
                addSlots(vnodes, taken);
                taken.merge(
                        "licences",
                        job.get("Resource_List.licences").map(Long::parseLong).orElse(0L),
                        Long::sum);
            });
        }
        Map<String, Long> capacity = Map.of(
                "ncpus", (long) FakeAgent.CPUS, "ngpus", (long) FakeAgent.GPUS, "mem", 8L << 30, "licences", (long)
                        Workload.LICENCES);
        taken.forEach((what, amount) ->
                assertThat(amount).as(what).isLessThanOrEqualTo(capacity.get(what.replaceFirst(".* ", ""))));
    }

    private static void addSlots(String execVnode, Map<String, Long> taken) {
        SLOT.matcher(execVnode).results().forEach(slot -> {
            for (String term : slot.group(2).substring(1).split(":")) {
                String[] parts = term.split("=");
                taken.merge(slot.group(1) + " " + parts[0], ValueType.SIZE.amount(parts[1]), Long::sum);
            }
        });
    }

    void queuedLimitHolds() {
        if (cluster.truth().config().server().text("max_queued").isPresent()) {
            assertThat(unfinished().stream()
                            .filter(job -> job.get("Job_Owner").orElseThrow().startsWith("alice@")
                                    && !job.name().contains("[]")))
                    .hasSizeLessThanOrEqualTo(Workload.ALICES_QUEUED_LIMIT);
        }
    }

    void historyHoldsExactly(List<String> accepted) {
        assertThat(cluster.truth()
                        .query(Query.all(ObjectKind.JOB).with(Query.Option.HISTORY), ROOT)
                        .orThrow())
                .extracting(Status::name)
                .containsExactlyInAnyOrderElementsOf(accepted);
    }

    void replayEqualsLiveState() {
        ReadModel replayed = cluster.replay();
        cluster.shards()
                .forEach(shard -> assertThat(replayed.rows(shard.id()))
                        .as("%s", shard.id())
                        .isEqualTo(shard.rows()));
        for (ObjectKind kind : List.of(ObjectKind.JOB, ObjectKind.NODE, ObjectKind.QUEUE, ObjectKind.SERVER)) {
            Query all = kind == ObjectKind.JOB
                    ? Query.all(kind).with(Query.Option.HISTORY).with(Query.Option.SUBJOBS)
                    : Query.all(kind);
            assertThat(replayed.query(all, ROOT).orThrow())
                    .isEqualTo(cluster.truth().query(all, ROOT).orThrow());
        }
    }

    /** A leaked allocation, grant or count would keep one of these from working. */
    void everythingWasGivenBack(List<String> hosts) {
        Map<String, String> everything = Map.of(
                "select",
                hosts.size() + ":ncpus=" + FakeAgent.CPUS + ":ngpus=" + FakeAgent.GPUS,
                "place",
                "excl",
                "licences",
                Integer.toString(Workload.LICENCES));
        String job = cluster.complete(
                ROOT,
                new Call.SubmitJob(new Submission(
                        Map.of(),
                        List.of(everything),
                        new byte[0],
                        List.of("/bin/true"),
                        Map.of("PBS_O_WORKDIR", "/"),
                        "")));
        assertThat(unfinished())
                .singleElement()
                .satisfies(status ->
                        assertThat(status.get("job_state")).as("%s", status).contains("R"));
        cluster.complete(ROOT, new Call.DeleteJob(job, true, false));
        cluster.pass(Duration.ofSeconds(2));
        cluster.complete(
                ROOT, new Call.Manage(Verb.SET, ObjectKind.SERVER, "", List.of(Setting.unset("default_queue"))));
        Stream.of("router", "small", "workq")
                .forEach(queue -> cluster.complete(ROOT, Workload.manage(Verb.DELETE, ObjectKind.QUEUE, queue)));
        hosts.forEach(host -> cluster.complete(ROOT, Workload.manage(Verb.DELETE, ObjectKind.NODE, host)));
    }
}
