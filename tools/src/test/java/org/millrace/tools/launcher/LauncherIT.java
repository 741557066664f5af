package org.millrace.tools.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Status;
import org.millrace.tools.cluster.Shell.Result;
import org.millrace.tools.cluster.Shell.Running;
import org.millrace.tools.cluster.TestCluster;

/** One cluster's life, through {@code bin/millrace}. Each test leaves it up and idle. */
class LauncherIT {
    private static final String GATED_JOB =
            "qsub %s -- /bin/sh -c 'until [ -e '$PWD/%s' ]; do sleep 0.1; done; exit 7'";

    @TempDir
    static Path temporary;

    private static TestCluster cluster;

    @BeforeAll
    static void startInAFolderThatIsDeepAndOddlyNamed() throws Exception {
        cluster = new TestCluster(Files.createDirectory(temporary.resolve("café-" + "x".repeat(110))));
        // The pipe ends only if the daemon has let go of it.
        cluster.output(
                "set -o pipefail; millrace up --name head --nodes 3 --ncpus 2 --mem 1gb --ngpus 1 2>&1 3>&1 | cat");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void nodesAreFreeInOrderAndOfTheSizeAskedFor() {
        String nodes = cluster.output("pbsnodes -a");

        assertThat(nodes.lines().filter(line -> line.matches("\\S+"))).containsExactly("n1", "n2", "n3");
        assertThat(nodes.lines().filter(line -> line.endsWith(" state = free"))).hasSize(3);
        assertThat(nodes).contains("available.ncpus = 2", "available.mem = 1gb", "available.ngpus = 1");
    }

    @Test
    void statusGivesTheProcessesAndAWorkingToken() {
        JsonNode status = cluster.status();

        assertThat(status.findValuesAsText("role")).containsExactly("server", "broker", "agent", "agent", "agent");
        try (Ifl pbs = Ifl.connect(
                URI.create(status.get("url").asText()), status.get("token").asText())) {
            assertThat(pbs.status(ObjectKind.SERVER)).extracting(Status::name).containsExactly("head");
        }
    }

    @Test
    void onlyItsAccountCanEnterTheClustersPrivateFolders() {
        assertThat(cluster.output("cd home; stat -c %a broker logs server_priv stores stores/payloads tmp | uniq"))
                .isEqualTo("700");
    }

    @Test
    void aSecondStartIsRefusedAndChangesNothing() {
        String before = cluster.output("cat home/cluster.properties; millrace status");

        assertRefused(cluster.run("millrace up --nodes 1"), "already running");
        assertRefused(cluster.run("millrace up --name other"), "named head");
        assertThat(cluster.output("cat home/cluster.properties; millrace status"))
                .isEqualTo(before);
    }

    @Test
    void aPortInUseIsRefusedAndNotRemembered() {
        int port = URI.create(cluster.status().get("url").asText()).getPort();

        assertRefused(cluster.run("MILLRACE_HOME=$PWD/second millrace up --port " + port), "port " + port);
        assertThat(cluster.output("find second -name cluster.properties -o -name expected-up"))
                .isEmpty();
    }

    @Test
    void aHomeThatCannotBeMadeIsRefused() {
        assertRefused(cluster.run("touch plain; MILLRACE_HOME=$PWD/plain/home millrace up"), "MILLRACE_HOME");
    }

    @Test
    void aMissingJavaIsExplained() {
        assertRefused(cluster.run("JAVA_HOME=/nowhere millrace status"), "JAVA_HOME");
    }

    @Test
    void kafkaConfigHasWhatAnOutsideClientNeeds() {
        assertThat(cluster.output("millrace kafka-config"))
                .contains("bootstrap.servers=127.0.0.1:", "sasl.password=", "schema.registry.url=http");
    }

    @Test
    void aJobOutlivesARestartOfItsAgent() {
        String job = cluster.output(GATED_JOB.formatted("-l select=1:host=n2", "agent-gate"));
        cluster.awaitState(job, "R");

        cluster.output("millrace agent restart n2; touch agent-gate");

        cluster.awaitState(job, "F");
        assertThat(cluster.output("qstat -xf " + job)).contains("Exit_status = 7", "run_count = 1");
        assertRefused(cluster.run("millrace agent restart n9"), "n1 n2 n3");
    }

    @Test
    void aPreemptedJobsProcessesStandStillThroughACrashAndThenGoOn() throws IOException {
        Files.writeString(cluster.shell().folder().resolve("tree.sh"), """
                #!/bin/sh
                cd "$PBS_O_WORKDIR"
                tick='until [ -e tree-gate ]; do echo >> "$0.ticks"; sleep 0.05; done'
                sh -c "$tick" child &
                (setsid sh -c "$tick" daemon &)
                until [ -e tree-gate ]; do echo >> script.ticks; sleep 0.05; done
                """);
        cluster.output("qmgr -c 'set server restrict_res_to_release_on_suspend=ncpus'"
                + " && qmgr -c 'create queue fast queue_type=e,enabled=t,started=t,priority=200'");
        String low = cluster.output("qsub -l select=1:ncpus=2:mem=600mb:host=n3 tree.sh");
        cluster.await("test -s script.ticks -a -s child.ticks -a -s daemon.ticks");

        String fast = cluster.output(GATED_JOB.formatted("-q fast -l select=1:ncpus=1:mem=100mb:host=n3", "fast-gate"));
        cluster.awaitState(fast, "R");
        String standing = "wc -l *.ticks; pbsnodes n3 | grep assigned; qstat -f " + low
                + " | grep -E 'state|_released|used.walltime'";
        String before = cluster.output(standing);
        assertThat(before).contains("job_state = S", "resources_released = (n3:ncpus=2)", "assigned.mem = 716800kb");
        cluster.kill();
        cluster.up();
        cluster.output("millrace agent restart n3");
        assertThat(cluster.output(standing)).isEqualTo(before);
        assertThat(cluster.output("qmgr -c 'print server'")).contains("restrict_res_to_release_on_suspend = ncpus");

        cluster.output("rm *.ticks; touch fast-gate");
        cluster.await("test -s script.ticks -a -s child.ticks -a -s daemon.ticks");
        cluster.output("touch tree-gate; qmgr -c 'unset server restrict_res_to_release_on_suspend'");
        cluster.awaitState(low, "F");
        assertThat(cluster.output("qstat -xf " + low)).contains("Exit_status = 0", "run_count = 1");
        assertThat(cluster.output("qmgr -c 'print server'")).doesNotContain("suspend");
        cluster.await("grep -h ';" + low + ";' home/server_priv/accounting/2* | cut -d';' -f2 | xargs"
                + " | grep -qx 'Q S z r E'");
    }

    @Test
    @Tag("slow")
    void aBlockedSubmissionOutlastsAStopAndACrash() {
        String url = cluster.status().get("url").asText();
        Running qsub = cluster.shell().start(GATED_JOB.formatted("-N blocked -W block=true", "block-gate"));
        cluster.await("qselect -N blocked -s R | grep .");

        assertThat(cluster.output("millrace down")).contains("leaves 1 job running");
        assertThat(cluster.run("PBS_REQUEST_TIMEOUT=9999 qstat").status()).isEqualTo(255);
        assertRefused(cluster.run("millrace status"), "no cluster is running");
        cluster.up();
        cluster.kill();
        assertRefused(cluster.run("millrace status"), "has died");
        Running qstat = cluster.shell().start("PBS_REQUEST_TIMEOUT=200 qstat");
        cluster.up();

        assertThat(qstat.finish().out()).contains("blocked");
        cluster.output("touch block-gate");
        assertThat(qsub.finish()).isEqualTo(new Result(7, cluster.output("qselect -x -N blocked") + "\n", ""));
        assertThat(cluster.status().get("url").asText()).isEqualTo(url);
    }

    @Test
    @Tag("slow")
    void downCanEndTheRunningJobsAndKeepsTheWaitingOnes() {
        String running = cluster.output(GATED_JOB.formatted("-l select=3:ncpus=2", "never"));
        cluster.awaitState(running, "R");
        String waiting = cluster.output("qsub -- /bin/true");

        assertThat(cluster.output("millrace down --kill-jobs")).contains("Ended 1 job", "leaves 0 jobs running");
        Running foreground = cluster.shell().start("exec millrace up --foreground");
        cluster.await("millrace status");

        cluster.awaitState(waiting, "F");
        assertThat(cluster.output("qstat -xf " + running)).contains("Exit_status = 271");
        assertThat(cluster.output("qstat -xf " + waiting)).contains("Exit_status = 0");
        cluster.output("qterm");
        assertThat(foreground.finish().status()).isZero();
        assertThat(cluster.output("millrace down")).startsWith("No cluster is running");
        cluster.up();
    }

    private static void assertRefused(Result result, String words) {
        assertThat(result.status()).as("%s", result).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).startsWith("millrace: ").contains(words).hasLineCount(1);
    }
}
