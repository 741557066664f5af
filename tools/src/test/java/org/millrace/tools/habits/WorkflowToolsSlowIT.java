package org.millrace.tools.habits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.TestCluster;

/**
 * Unmodified workflow tools run the workflows of {@code examples/workflows}. Some of them listen on every interface, so
 * they and the cluster get a network of their own that has only loopback. That needs root.
 */
class WorkflowToolsSlowIT {
    /** A folder with {@code cylc}, and a {@code python3} that has dask-jobqueue and Parsl. */
    private static final String BIN = System.getProperty("workflows.bin", "/usr/bin");

    private static TestCluster cluster;
    private static String inOwnNetwork;

    @BeforeAll
    static void start(@TempDir Path folder) {
        TestCluster fresh = new TestCluster(folder);
        assumeTrue(fresh.run("unshare --net ip link set lo up").status() == 0, "needs root and iproute2");
        cluster = fresh;
        cluster.output(
                "unshare --net sh -c 'ip link set lo up && millrace up --name head --nodes 2 --ncpus 4 --mem 8gb'");
        inOwnNetwork =
                "nsenter --net --target " + cluster.status().findValue("pid").asLong() + " ";
        cluster.output("qmgr -c 'set server mailer = none' && cp -r " + Shell.CHECKOUT + "/examples/workflows/. .");
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private static String python(String module, String arguments) {
        String python = BIN + "/python3 ";
        assumeTrue(
                cluster.run(python + "-c 'import importlib.util as u; exit(not u.find_spec(\"" + module + "\"))'")
                                .status()
                        == 0,
                module + " is not installed");
        return cluster.output("PATH=$PATH:" + BIN + " " + inOwnNetwork + python + arguments);
    }

    private static void assumeInstalled(String program) {
        assumeTrue(cluster.run("command -v " + program).status() == 0, program + " is not installed");
    }

    /** Of the jobs whose names start so, once no job is left. */
    private static List<String> exitStatuses(String name) {
        cluster.await("test -z \"$(qselect)\"");
        return cluster.output("qstat -xfw | awk '$1 == \"Job_Name\" { name = $3 } $1 == \"Exit_status\" && name ~ /^"
                        + name + "/ { print $3 }'")
                .lines()
                .toList();
    }

    @Test
    void daskStartsWorkersAndCancelsThem() {
        assertThat(python("dask_jobqueue", "dask_squares.py lo")).isEqualTo("285");

        assertThat(exitStatuses("dask-worker")).hasSize(2);
    }

    @Test
    void parslStartsABlockAndCancelsIt() {
        assertThat(python("parsl", "parsl_squares.py 127.0.0.1")).isEqualTo("285");

        assertThat(exitStatuses("parsl")).hasSize(1);
    }

    @Test
    void snakemakeRunsEachRuleAsAJob() {
        assumeInstalled("snakemake");

        cluster.output("cd snakemake && " + inOwnNetwork + "snakemake --profile profile");

        assertThat(cluster.output("cat snakemake/total")).isEqualTo("13");
        assertThat(exitStatuses("snakejob")).containsExactly("0", "0", "0");
    }

    @Test
    void snakemakesStatusScriptSeesAJobThatWasDeleted() {
        String job = cluster.output("qsub -h -- /bin/true");
        assertThat(cluster.output("snakemake/profile/job-status " + job)).isEqualTo("running");

        cluster.output("qdel " + job);

        assertThat(cluster.output("snakemake/profile/job-status " + job)).isEqualTo("failed");
    }

    @Test
    void cylcRunsEachTaskAsAJob() {
        assumeInstalled(BIN + "/cylc");
        cluster.output("echo 'cylc path = " + BIN + "' >> cylc/global.cylc");
        String cylc = "PATH=" + BIN + ":$PATH CYLC_CONF_PATH=$PWD/cylc " + inOwnNetwork + BIN + "/cylc ";
        // A job has its owner's real home, so only a folder there is where both the scheduler and its jobs look.
        Shell owner = cluster.shell().with("HOME", System.getProperty("user.home"));
        String name = "millrace-test-" + ProcessHandle.current().pid();
        try {
            owner.output(cylc + "install ./cylc --no-run-name --workflow-name " + name);

            owner.output(cylc + "play --no-detach " + name);

            assertThat(owner.output("cat ~/cylc-run/" + name + "/share/total")).isEqualTo("13");
            assertThat(exitStatuses("(two|three|total)")).containsExactly("0", "0", "0");
        } finally {
            owner.run(cylc + "clean --yes " + name);
        }
    }
}
