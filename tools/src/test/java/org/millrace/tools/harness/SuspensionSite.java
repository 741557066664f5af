package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.preemption.ReleaseList;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.projections.Listener;
import org.millrace.projections.accounting.AccountingRecord;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.suspension.SuspensionCommand;

/** A simulated cluster with an express queue, fast. Its agents do as they are told, and jobs run until they are ended. */
abstract class SuspensionSite {
    static final Identity ALICE = new Identity("alice", "head", List.of("staff"));
    static final Identity BOB = new Identity("bob", "head", List.of("staff"));
    static final String LOW = "select=1:ncpus=4:mem=6gb:host=n1";

    final ReservationSite reservations = new ReservationSite();
    final PartitionedSite site = reservations.site;
    final SimulatedCluster cluster = site.cluster;

    /** The agents of these hosts do nothing. */
    final Set<String> deaf = new HashSet<>();

    SuspensionSite() {
        site.createQueue("fast", "priority=200");
    }

    static Call submission(Map<String, String> attributes, List<Map<String, String>> requests) {
        return new Call.SubmitJob(new Submission(
                attributes, requests, new byte[0], List.of("/bin/true"), Map.of("PBS_O_WORKDIR", "/"), ""));
    }

    void list(String resources) {
        server(ReleaseList.ATTRIBUTE + "=" + resources);
    }

    void server(String... settings) {
        call(Workload.manage(Verb.SET, ObjectKind.SERVER, "", settings));
    }

    void sched(String... settings) {
        call(Workload.manage(Verb.SET, ObjectKind.SCHED, "default", settings));
    }

    void licences(int count) {
        site.create(ObjectKind.RESOURCE, "lic", "type=long", "flag=q");
        server("resources_available.lic=" + count);
    }

    /** @param settings resources, and attributes with a dash before them, as in {@code -queue=fast} */
    String qsub(Identity owner, String... settings) {
        Map<String, String> attributes = new TreeMap<>();
        Map<String, String> resources = new TreeMap<>();
        ReservationSite.attributes(settings)
                .forEach((name, value) ->
                        (name.startsWith("-") ? attributes : resources).put(name.replaceFirst("^-", ""), value));
        return call(owner, submission(attributes, List.of(resources)));
    }

    String qsub(String... settings) {
        return qsub(ALICE, settings);
    }

    String running(String... settings) {
        String job = qsub(settings);
        assertThat(states(job)).as("job %s", job).isEqualTo(job.contains("[]") ? "B" : "R");
        return job;
    }

    String urgent(String... settings) {
        return qsub(
                BOB,
                Stream.concat(Stream.of("-queue=fast"), Stream.of(settings)).toArray(String[]::new));
    }

    void qsig(String signal, String job) {
        call(new Call.SignalJob(job, signal));
    }

    void qdel(String job) {
        call(new Call.DeleteJob(job, false, false));
    }

    String call(Call call) {
        return call(SimulatedCluster.ROOT, call);
    }

    String call(Identity caller, Call call) {
        String request = cluster.request(caller, call);
        settle();
        return cluster.answer(request).orElseThrow().orThrow();
    }

    /** Goes on, with the clock stopped, until neither owners nor agents have anything left to do. */
    void settle() {
        cluster.settle();
        for (int round = 0; obey(); round++) {
            assertThat(round).as("rounds without coming to rest").isLessThan(100);
            cluster.settle();
        }
    }

    void pass(int seconds) {
        cluster.pass(Duration.ofSeconds(seconds));
        settle();
    }

    private boolean obey() {
        boolean acted = false;
        for (String host : PartitionedSite.HOSTS) {
            for (ListedRun run : deaf.contains(host)
                    ? List.<ListedRun>of()
                    : cluster.truth().runsOf(host).runs()) {
                Optional<Command> report = reportOn(host, run);
                report.ifPresent(
                        command -> cluster.report(Address.job(run.id().job().number()), command));
                acted |= report.isPresent();
            }
        }
        return acted;
    }

    private Optional<Command> reportOn(String host, ListedRun run) {
        if (run.goal() != ListedRun.Goal.RUNNING) {
            return Optional.of(new JobCommand.EndRun(
                    host, new RunEnd(run.id(), RunEnd.Outcome.EXITED, 271, cluster.now(), Usage.NONE, true, "")));
        }
        return Optional.ofNullable(run.stop())
                .filter(stop -> !stop.confirmed())
                .map(stop -> new SuspensionCommand.ConfirmStop(
                        host, run.id(), stop.number(), new Usage(1, 7000, 3000, 0, 0)));
    }

    /** A letter for each job. */
    String states(String... jobs) {
        return Stream.of(jobs).map(job -> job(job, "job_state")).collect(Collectors.joining());
    }

    String job(String id, String attribute) {
        return status(SimulatedCluster.ROOT, id).get(attribute).orElse("");
    }

    Status status(Identity viewer, String job) {
        return cluster.truth()
                .query(Query.all(ObjectKind.JOB).named(List.of(job)).with(Query.Option.HISTORY), viewer)
                .orThrow()
                .get(0);
    }

    String node(String name, String attribute) {
        return site.show(ObjectKind.NODE, name, attribute);
    }

    /** Its CPUs and memory. */
    String assignedOn(String node) {
        return node(node, "resources_assigned.ncpus") + " " + node(node, "resources_assigned.mem");
    }

    /** The type and text of each of a job's accounting records. */
    List<String> accounting(String job) {
        List<String> records = new ArrayList<>();
        Follower fresh = new Follower(SimulatedCluster.LAYOUT, cluster::now);
        fresh.model().listen(new Listener() {
            @Override
            public void accounted(AccountingRecord record) {
                if (record.id().equals(job)) {
                    records.add(record.type() + ";" + record.text());
                }
            }
        });
        cluster.shards().forEach(fresh::catchUp);
        return records;
    }

    void restart() {
        cluster.shards().forEach(SimulatedShard::restart);
    }
}
