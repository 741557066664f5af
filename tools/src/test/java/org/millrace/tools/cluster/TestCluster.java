package org.millrace.tools.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;

/** A real cluster in a temporary folder, driven through {@code bin/} as users drive it. It needs the packaged build. */
public final class TestCluster implements AutoCloseable {
    /** A system property with options for every {@code millrace up}, such as those of an outside Kafka. */
    public static final String MORE_OPTIONS = "millrace.up.options";

    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path home;
    private final Shell shell;

    /** Not started yet. The folder gets the cluster's home, and is where commands run. */
    public TestCluster(Path folder) {
        this.home = folder.resolve("home");
        this.shell = Shell.in(folder, home);
    }

    /** Server {@code head}, with nodes {@code n1} and {@code n2} of four CPUs and 8gb each. */
    public static TestCluster upIn(Path folder) {
        TestCluster cluster = new TestCluster(folder);
        cluster.up("--name head --nodes 2 --ncpus 4 --mem 8gb");
        return cluster;
    }

    public Path home() {
        return home;
    }

    public Shell shell() {
        return shell;
    }

    public void up(String options) {
        shell.output("millrace up " + options + " " + System.getProperty(MORE_OPTIONS, ""));
        if (!options.isEmpty() && Files.exists(Path.of("/usr/sbin/sendmail"))) {
            // Tests abort jobs, and whoever runs them wants no mail about it.
            shell.output("qmgr -c 'set server mailer = none'");
        }
    }

    /** Resumes after a stop or a crash. */
    public void up() {
        up("");
    }

    /** Jobs go on. */
    public void down() {
        shell.output("millrace down");
    }

    public Shell.Result run(String line) {
        return shell.run(line);
    }

    /** The output of a line that must succeed, without its last newline. */
    public String output(String line) {
        return shell.output(line);
    }

    /** Repeats a line until it succeeds. */
    public void await(String line) {
        Awaitility.await(line).atMost(PATIENCE).until(() -> run(line).status() == 0);
    }

    /** @param states letters, any of which will do */
    public void awaitState(String job, String states) {
        await("qstat -xf '" + job + "' | grep -q 'job_state = [" + states + "]'");
    }

    public JsonNode status() {
        try {
            return new ObjectMapper().readTree(output("millrace status --json"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Sends SIGKILL to every daemon, and returns when they are dead. Jobs go on. */
    public void kill() {
        List<Long> pids = status().findValues("pid").stream()
                .map(JsonNode::asLong)
                .distinct()
                .toList();
        pids.forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
        // Where nobody reaps orphans, a dead daemon stays listed, as a zombie with one thread.
        pids.forEach(pid -> await("test $(ls /proc/" + pid + "/task | wc -l) -le 1"));
    }

    /** Leaves no daemon and no job, even after a test that failed while the cluster was down. */
    @Override
    public void close() {
        if (run("millrace down --kill-jobs").status() != 0) {
            run("millrace down; millrace up; millrace down --kill-jobs || millrace down");
        }
    }
}
