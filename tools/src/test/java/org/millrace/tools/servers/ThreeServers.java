package org.millrace.tools.servers;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.TestCluster;

/** A real cluster of three servers and four nodes of four CPUs, and the things that go wrong with it. */
final class ThreeServers implements AutoCloseable {
    final TestCluster cluster;

    ThreeServers(Path folder) {
        cluster = new TestCluster(folder);
        cluster.up("--name head --servers 3 --nodes 4 --ncpus 4 --mem 8gb");
    }

    List<String> instances() {
        return List.of(attribute("qstat -Bf", "server_instances").split(","));
    }

    String admissionOwner() {
        return attribute("qstat -Bf", "admission_owner");
    }

    String attribute(String command, String name) {
        return attributes(command, name).get(0);
    }

    /** Of each object that the command shows. */
    List<String> attributes(String command, String name) {
        return cluster.output(command)
                .replace("\n\t", "")
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith(name + " = "))
                .map(line -> line.substring(name.length() + 3))
                .toList();
    }

    Shell via(String instance) {
        return cluster.shell().with("PBS_SERVER_INSTANCES", instance);
    }

    long pidOf(String name) {
        for (JsonNode process : cluster.status().get("processes")) {
            if (process.get("name").asText().equals(name)) {
                return process.get("pid").asLong();
            }
        }
        throw new AssertionError(name + " is not running");
    }

    void killAndAwaitTakeover(String instance) {
        cluster.output("kill -KILL " + pidOf(instance));
        await().atMost(Duration.ofMinutes(1)).until(() -> !instances().contains(instance));
    }

    void awaitCount(String selection, int jobs) {
        cluster.await("test $(" + selection + " | wc -l) = " + jobs);
    }

    /** Leaves all three servers up, and no job. */
    void reset() {
        cluster.run("millrace up");
        await().atMost(Duration.ofMinutes(1)).until(() -> instances().size() == 3);
        cluster.await("qselect | xargs -r qdel; test -z \"$(qselect)\"");
    }

    @Override
    public void close() {
        cluster.close();
    }
}
