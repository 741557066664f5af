package org.millrace.tools.schedconfig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.TestCluster;

class SchedulingPolicyIT {
    @TempDir
    static Path folder;

    private static TestCluster cluster;

    @BeforeAll
    static void start() {
        cluster = TestCluster.upIn(folder);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void theExampleRunsAsItIsAndItsSchedLogsTheDecision() {
        Path example = Path.of("../examples/nights-and-weekends.sh").toAbsolutePath();
        cluster.output("qmgr -c 'set sched default sched_log=" + folder.resolve("sched_logs") + "'");

        assertThat(cluster.output("'" + example + "'")).contains("in_order", "It ran in queue batch.");
        cluster.await("grep -q ';Job;[0-9]*.head;Job placed on (n1:ncpus=1)' sched_logs/*");
    }

    @Test
    void theExampleOfSuspensionShowsTheMemoryKept() {
        cluster.output("qmgr -c 'set sched default log_events=1023,sched_log=" + folder.resolve("sched_logs") + "'");

        assertThat(cluster.output("'" + Shell.CHECKOUT.resolve("examples/suspend-keeping-memory.sh") + "'"))
                .containsSubsequence(
                        "job_state = Q",
                        "Insufficient amount of resource",
                        "job_state = R",
                        "job_state = S",
                        "resources_released = (n1:ncpus=4)",
                        "resources_assigned.mem = 102400kb",
                        "resources_assigned.ncpus = 1",
                        "job_state = R");
        cluster.await("grep -q ';0100;.*Job suspended, releasing (n1:ncpus=4)' sched_logs/*");
    }

    @Test
    void theExamplesOfAlternativesGetTheFirstThatFitsAndEachAttemptIsLogged() {
        Path examples = Path.of("../examples/alternatives").toAbsolutePath();
        cluster.output("qmgr -c 'set sched default log_events=1023,sched_log=" + folder.resolve("sched_logs") + "'");
        cluster.output("qmgr -c 'create queue either queue_type=e,enabled=t,started=t'");
        cluster.output("sed -n 's/^#   qmgr/qmgr/p' '" + examples + "/newer-nodes.sh' | sh -e");
        String run = "qsub -q either -z -W block=true -o either.out ";

        Map.of(
                        "gpu-or-cpus.sh", "Training on 4 CPUs",
                        "any-layout.sh", "Running 8 ranks on 2 hosts",
                        "worth-waiting.sh", "Solving with 4 threads",
                        "newer-nodes.sh", "Simulating on 4 cores of n1")
                .forEach((script, output) -> assertThat(
                                cluster.output(run + "'" + examples.resolve(script) + "' && cat either.out"))
                        .isEqualTo(output));
        assertThat(cluster.output(run + "-l 'jsonselect=@" + examples
                        + "/shapes.json' -- printenv PBS_ALTERNATIVE && cat either.out"))
                .isEqualTo("2");
        cluster.await("grep -q ';0100;.*Alternative 1 cannot start now' sched_logs/*");
    }

    @Test
    void schedulingIsNotTurnedOnWithALogThatCannotBeWritten() {
        cluster.output("touch plain && qmgr -c \"create sched s1 sched_log=$PWD/plain/logs\"");

        assertThat(cluster.output("qmgr -c 'set sched s1 scheduling=true' 2>&1; qmgr -c 'list sched s1'"))
                .contains("(15310)", "scheduling = False");
    }

    @Test
    void theServersSwitchIsNotedInTheLogAndNotOnTheTerminal() {
        assertThat(cluster.output("qmgr -c 'set server scheduling=true' 2>&1")).isEmpty();

        cluster.await("grep -q 'scheduling stands for that of sched default' home/logs/millrace.log");
        assertThat(cluster.output("qmgr -c 'list sched default'")).contains("sched_host = ", "state = idle");
    }

    @Test
    void aHookMayAskOnlyForAPartitionThatTheQueueAllows() throws IOException {
        assumeTrue(cluster.run("command -v python3").status() == 0, "there is no python3");
        Files.writeString(folder.resolve("place.py"), "import pbs\npbs.event().job.partition = 'P1'\n");
        cluster.output(
                "qmgr -c 'create hook place event=queuejob; import hook place application/x-python default place.py'");
        try {
            assertThat(cluster.output("! qsub -h -- /bin/true 2>&1")).contains("Invalid partition in queue");

            cluster.output("qmgr -c 'set queue workq allowed_partitions=P1'");
            assertThat(cluster.output("qstat -f $(qsub -h -- /bin/true)")).contains("partition = P1");
        } finally {
            cluster.run("qmgr -c 'delete hook place'");
        }
    }

    @Test
    void anImportIsWholeOrNothingAndTwiceIsTheSameAsOnce() throws IOException {
        Path files = Files.createDirectory(folder.resolve("sched_priv"));
        Files.writeString(files.resolve("holidays"), "YEAR 2030\nweekday 0600 1730\n1 Jan 1\n");
        Files.writeString(files.resolve("sched_config"), "strict_ordering: true ALL\ndedicated_time: missing\n");
        String importing = "millrace import-sched-config --sched s2 sched_priv 2>&1";
        String showing = "qmgr -c 'list sched s2; list policy s2_prime; print time_window s2_prime,s2_holidays'";
        cluster.output("qmgr -c 'create sched s2'");

        assertThat(cluster.output("! " + importing)).contains("Unknown time window");
        assertThat(cluster.output("qmgr -c 'list time_window'")).doesNotContain("s2_");

        Files.writeString(
                files.resolve("sched_config"), "strict_ordering: true ALL\nnonsense: 1\nresources: mem prime");
        assertThat(cluster.output(importing)).contains("nonsense");
        String once = cluster.output(showing);
        assertThat(once).contains("strict_ordering = True", "policy = s2_prime,s2_nonprime", "resources = mem");

        cluster.output(importing);
        assertThat(cluster.output(showing)).isEqualTo(once);
    }
}
