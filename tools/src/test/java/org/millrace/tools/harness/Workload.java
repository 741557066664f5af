package org.millrace.tools.harness;

import static org.millrace.tools.harness.SimulatedCluster.ROOT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.envelope.Answer;

/** Users and an admin who issue every kind of request at random, sensible or not. */
final class Workload {
    static final List<String> QUEUES = List.of("workq", "small", "router");
    static final int LICENCES = 3;
    static final int ALICES_QUEUED_LIMIT = 12;

    private static final List<Identity> USERS =
            List.of(new Identity("alice", "head", List.of("staff")), new Identity("bob", "head", List.of("staff")));

    private record Submitted(Identity owner, String request) {}

    private final SimulatedCluster cluster;
    private final Random random;
    private final Starts starts;
    private final List<String> hosts;
    private final List<Submitted> submissions = new ArrayList<>();
    private final List<String> requests = new ArrayList<>();

    Workload(SimulatedCluster cluster, Random random, Starts starts, List<String> hosts) {
        this.cluster = cluster;
        this.random = random;
        this.starts = starts;
        this.hosts = hosts;
    }

    static Call manage(Verb verb, ObjectKind kind, String name, String... settings) {
        return new Call.Manage(
                verb,
                kind,
                name,
                Arrays.stream(settings)
                        .map(text -> text.split("=", 2))
                        .map(parts -> Setting.set(parts[0], parts[1]))
                        .toList());
    }

    void configure() {
        Stream.of(
                        manage(Verb.CREATE, ObjectKind.RESOURCE, "licences", "type=long", "flag=q"),
                        manage(
                                Verb.CREATE,
                                ObjectKind.QUEUE,
                                "small",
                                "queue_type=execution",
                                "enabled=true",
                                "started=true",
                                "max_run=[u:PBS_GENERIC=2]"),
                        manage(
                                Verb.CREATE,
                                ObjectKind.QUEUE,
                                "router",
                                "queue_type=route",
                                "route_destinations=small,workq",
                                "enabled=true",
                                "started=true"),
                        manage(
                                Verb.SET,
                                ObjectKind.SERVER,
                                "",
                                "resources_available.licences=" + LICENCES,
                                "node_fail_requeue=15"))
                .forEach(call -> cluster.complete(ROOT, call));
        if (random.nextBoolean()) {
            cluster.complete(
                    ROOT, manage(Verb.SET, ObjectKind.SERVER, "", "max_queued=[u:alice=" + ALICES_QUEUED_LIMIT + "]"));
        }
    }

    List<String> requests() {
        return requests;
    }

    /** The ids that submitters were given. */
    List<String> acceptedJobs() {
        return submissions.stream()
                .flatMap(submission -> idOf(submission).stream())
                .toList();
    }

    private Optional<String> idOf(Submitted submission) {
        return cluster.answer(submission.request())
                .filter(answer -> answer.code() == 0)
                .map(Answer::text);
    }

    void act() {
        int dice = random.nextInt(100);
        if (dice < 45 || submissions.isEmpty()) {
            Identity owner = pick(USERS);
            submissions.add(new Submitted(owner, send(owner, new Call.SubmitJob(newJob()))));
        } else if (dice < 92) {
            Submitted target = submissions.get(Math.max(0, submissions.size() - 1 - random.nextInt(8)));
            idOf(target).ifPresent(job -> send(random.nextBoolean() ? ROOT : target.owner(), changeTo(job)));
        } else {
            send(ROOT, adminChange());
        }
    }

    private String send(Identity caller, Call call) {
        String request = cluster.request(caller, call);
        requests.add(request);
        return request;
    }

    private Submission newJob() {
        Map<String, String> attributes =
                new TreeMap<>(Map.of("queue", pick(QUEUES), "Rerunable", pick(List.of("True", "False"))));
        sometimes(8, () -> attributes.put("Hold_Types", "u"));
        sometimes(5, () -> attributes.put("array_indices_submitted", pick(List.of("1-1", "1-5", "0-12:3", "1,3,7-9"))));
        if (attributes.containsKey("array_indices_submitted")) {
            sometimes(2, () -> attributes.put("max_run_subjobs", "2"));
        }
        sometimes(
                10,
                () -> attributes.put(
                        "Execution_Time", Long.toString(cluster.now().getEpochSecond() + 10)));
        sometimes(4, () -> anyJob().ifPresent(other -> attributes.put("depend", newDependency(other))));
        return new Submission(
                attributes, newAlternatives(), new byte[0], List.of("/bin/true"), Map.of("PBS_O_WORKDIR", "/home"), "");
    }

    private String newDependency(String other) {
        return pick(List.of("after", "afterok", "afterok", "afternotok", "afterany", "runone")) + ":" + other;
    }

    private List<Map<String, String>> newAlternatives() {
        List<Map<String, String>> alternatives = new ArrayList<>(List.of(newRequest()));
        while (alternatives.size() < 4 && random.nextInt(3) == 0) {
            Map<String, String> later = newRequest();
            sometimes(3, () -> later.put("alt_wait", "10"));
            alternatives.add(later);
        }
        return alternatives;
    }

    private Map<String, String> newRequest() {
        Map<String, String> request = new TreeMap<>(Map.of(
                "select",
                        pick(List.of(
                                "1:ncpus=1",
                                "1:ncpus=1",
                                "1:ncpus=3:mem=6gb",
                                "2:ncpus=2",
                                "1:ncpus=1:ngpus=1",
                                "1:ncpus=2+1:ncpus=1:ngpus=2")),
                "place",
                        pick(List.of(
                                "free", "free", "pack", "scatter", "vscatter", "excl", "scatter:exclhost", "shared"))));
        sometimes(5, () -> request.put("licences", Integer.toString(1 + random.nextInt(LICENCES))));
        return request;
    }

    private Call changeTo(String id) {
        String job =
                id.contains("[]") && random.nextBoolean() ? id.replace("[]", pick(List.of("[1]", "[3]", "[3-9]"))) : id;
        List<Supplier<Call>> changes = List.of(
                () -> new Call.DeleteJob(job, random.nextInt(4) == 0, false),
                () -> new Call.HoldJob(job, "u"),
                () -> new Call.ReleaseJob(job, "u"),
                () -> new Call.AlterJob(
                        job,
                        pick(List.of(
                                Map.of("Job_Name", "new"),
                                Map.of("Resource_List.select", "2:ncpus=1"),
                                Map.of("Resource_List.select", "1:ncpus=99||1:ncpus=2"),
                                Map.of("Resource_List.licences", "1"),
                                Map.of("max_run_subjobs", "1"),
                                Map.of("Resource_List.walltime", "600")))),
                () -> new Call.MoveJob(job, pick(QUEUES)),
                () -> new Call.OrderJobs(job, anyJob().orElse(job)),
                () -> new Call.SignalJob(job, "USR1"),
                () -> new Call.MessageJob(job, true, false, "hello"),
                () -> new Call.RunJob(job, null),
                () -> new Call.ReleaseNodes(job, List.of()),
                () -> {
                    starts.rerunRequested(JobRef.parse(job, server -> true).number());
                    return new Call.RerunJob(job, false);
                });
        return pick(changes).get();
    }

    private Call adminChange() {
        String flag = pick(List.of("True", "True", "False"));
        return pick(List.of(
                manage(Verb.SET, ObjectKind.QUEUE, pick(QUEUES), "started=" + flag),
                manage(Verb.SET, ObjectKind.SERVER, "", "scheduling=" + flag),
                manage(Verb.SET, ObjectKind.NODE, pick(hosts), "state=" + pick(List.of("offline", "free", "free")))));
    }

    /** Undoes whatever could keep a job waiting for ever. */
    void openEverything() {
        QUEUES.forEach(queue -> cluster.complete(ROOT, manage(Verb.SET, ObjectKind.QUEUE, queue, "started=True")));
        hosts.forEach(host -> cluster.complete(ROOT, manage(Verb.SET, ObjectKind.NODE, host, "state=free")));
        cluster.complete(ROOT, manage(Verb.SET, ObjectKind.SERVER, "", "scheduling=True"));
        acceptedJobs().forEach(job -> send(ROOT, new Call.ReleaseJob(job, "u")));
    }

    private Optional<String> anyJob() {
        return submissions.isEmpty()
                ? Optional.empty()
                : idOf(pick(submissions.subList(Math.max(0, submissions.size() - 10), submissions.size())));
    }

    private void sometimes(int oneIn, Runnable action) {
        if (random.nextInt(oneIn) == 0) {
            action.run();
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
