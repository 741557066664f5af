package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsException;
import org.millrace.model.partition.Partitions;
import org.millrace.model.status.Query;

/** A simulated cluster with nodes n1 to n4, driven one request at a time. Jobs run until they are deleted. */
final class PartitionedSite {
    static final List<String> HOSTS = List.of("n1", "n2", "n3", "n4");

    final SimulatedCluster cluster;
    private final Random random = new Random(1);

    PartitionedSite() {
        cluster = new SimulatedCluster(random);
        HOSTS.forEach(this::addHost);
    }

    void addHost(String host) {
        new FakeAgent(host, cluster, random, new Starts()).connect();
        cluster.settle();
    }

    /** Sched s1 serves P1, which has n3, n4 and the queue q1. */
    void split() {
        create(ObjectKind.SCHED, "s1", "partition=P1", "scheduling=true");
        set(ObjectKind.NODE, "n3", "partition=P1");
        set(ObjectKind.NODE, "n4", "partition=P1");
        createQueue("q1", "partition=P1");
    }

    void createQueue(String name, String setting) {
        create(ObjectKind.QUEUE, name, "queue_type=e", "enabled=t", "started=t", setting);
    }

    void create(ObjectKind kind, String name, String... settings) {
        call(Workload.manage(Verb.CREATE, kind, name, settings));
    }

    void set(ObjectKind kind, String name, String... settings) {
        call(Workload.manage(Verb.SET, kind, name, settings));
    }

    void unset(ObjectKind kind, String name, String attribute) {
        call(new Call.Manage(Verb.SET, kind, name, List.of(Setting.unset(attribute))));
    }

    void delete(ObjectKind kind, String name) {
        call(Workload.manage(Verb.DELETE, kind, name));
    }

    /** A job that fills a node. */
    String submit(String queue, String... attributes) {
        return call(submission(queue, attributes));
    }

    static Call submission(String queue, String... attributes) {
        Map<String, String> all = new TreeMap<>(Map.of("queue", queue));
        Arrays.stream(attributes).map(text -> text.split("=", 2)).forEach(parts -> all.put(parts[0], parts[1]));
        return new Call.SubmitJob(new Submission(
                all,
                List.of(Map.of("select", "1:ncpus=4")),
                new byte[0],
                List.of("/bin/true"),
                Map.of("PBS_O_WORKDIR", "/"),
                ""));
    }

    void end(String job) {
        call(new Call.DeleteJob(job, true, false));
    }

    String call(Call call) {
        return cluster.complete(SimulatedCluster.ROOT, call);
    }

    void pass(int seconds) {
        for (int second = 0; second < seconds; second++) {
            cluster.pass(Duration.ofSeconds(1));
            cluster.settle();
        }
    }

    /** Empty if the object lacks the attribute. */
    String show(ObjectKind kind, String name, String attribute) {
        Query query = Query.all(kind).named(List.of(name));
        return cluster.truth()
                .query(query, SimulatedCluster.ROOT)
                .orThrow()
                .get(0)
                .get(attribute)
                .orElse("");
    }

    String job(String id, String attribute) {
        return show(ObjectKind.JOB, id, attribute);
    }

    /** Empty while the job waits. */
    String hostOf(String job) {
        return job(job, "exec_host").replaceFirst("/.*", "");
    }

    /** The partitions that have topics, but for the default one. */
    List<String> partitionsWithTopics() {
        return cluster.shards().stream()
                .map(shard -> shard.id().partition())
                .filter(name -> !name.isEmpty() && !name.equals(Partitions.DEFAULT))
                .toList();
    }

    static void assertRefused(int code, Runnable request) {
        assertThatThrownBy(request::run)
                .isInstanceOfSatisfying(
                        PbsException.class,
                        refusal -> assertThat(refusal.error().code())
                                .as(refusal.getMessage())
                                .isEqualTo(code));
    }
}
