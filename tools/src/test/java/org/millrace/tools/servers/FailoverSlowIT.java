package org.millrace.tools.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.Shell.Running;
import org.millrace.tools.cluster.TestCluster;

/** Three servers, of which one fails. */
class FailoverSlowIT {
    private static final String SLEEP = " -- /bin/sleep 300";

    @TempDir
    static Path folder;

    private static ThreeServers servers;
    private static TestCluster cluster;

    @BeforeAll
    static void start() {
        servers = new ThreeServers(folder);
        cluster = servers.cluster;
    }

    @AfterEach
    void mend() {
        servers.reset();
    }

    @AfterAll
    static void stop() {
        servers.close();
    }

    @Test
    void jobsRunOnceAndEndTrulyWhenTheirOwnerIsKilled() {
        String script = "echo $PBS_JOBID >> %1$s/ran; until [ -e %1$s/gate ]; do sleep 1; done".formatted(folder);
        String jobs = cluster.output("for i in $(seq 16); do qsub -- /bin/sh -c '" + script + "'; done")
                .replace('\n', ' ');
        servers.awaitCount("cat ran", 16);
        String owner = servers.attribute("qstat -f " + jobs, "owning_server_info");

        cluster.output("kill -KILL " + servers.pidOf(owner) + "; touch gate");

        servers.awaitCount("qselect", 0);
        assertThat(servers.attributes("qstat -xf " + jobs, "owning_server_info"))
                .isSubsetOf(servers.instances())
                .doesNotContain(owner);
        assertThat(servers.attributes("qstat -xf " + jobs, "Exit_status"))
                .hasSize(16)
                .containsOnly("0");
        assertThat(servers.attributes("qstat -xf " + jobs, "run_count")).containsOnly("1");
        assertThat(cluster.output("cat ran").lines()).containsExactlyInAnyOrder(jobs.split(" "));
        servers.reset();
        assertThat(cluster.output("cat home/server_priv/accounting/2* | grep ';E;' | cut -d';' -f3")
                        .lines())
                .containsOnlyOnce(jobs.split(" "));
    }

    @Test
    void noSubmissionFailsOrIsRepeatedWhenTheAdmissionOwnerIsKilled() {
        long pid = servers.pidOf(servers.admissionOwner());
        Running submitter = cluster.shell()
                .with("PBS_SERVER_INSTANCES", String.join(",", servers.instances()))
                .start("for i in $(seq 200); do qsub -h" + SLEEP + " || exit; done");
        await().atMost(Duration.ofMinutes(2))
                .until(() -> submitter.outSoFar().lines().count() >= 60);

        cluster.output("kill -KILL " + pid);

        List<String> ids = submitter.finish().out().lines().toList();
        assertThat(ids.stream().map(id -> Long.valueOf(id.replace(".head", ""))).toList())
                .hasSize(200)
                .doesNotHaveDuplicates()
                .isSorted();
        assertThat(cluster.output("qselect").lines()).containsExactlyElementsOf(ids);
    }

    @Test
    void aPausedAdmissionOwnerChangesNothingWhenItWakes() {
        String zombie = servers.admissionOwner();
        long pid = servers.pidOf(zombie);

        cluster.output("kill -STOP " + pid);
        try {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !servers.admissionOwner().equals(zombie));
            cluster.output("for i in $(seq 20); do qsub" + SLEEP + " || exit; done");
        } finally {
            cluster.output("kill -CONT " + pid);
        }

        await().atMost(Duration.ofMinutes(1)).until(() -> servers.instances().contains(zombie));
        servers.awaitCount("qselect -s R", 16);
        assertThat(servers.via(zombie).output("qselect -s Q").lines()).hasSize(4);
        assertThat(servers.attributes("pbsnodes -av", "resources_assigned.ncpus"))
                .containsExactly("4", "4", "4", "4");
        cluster.await("millrace replay --verify");
    }

    @Test
    void aServerThatIsStoppedOrABrokerThatDiesFailsNoRequest() {
        long server = servers.pidOf(servers.admissionOwner());
        long broker = servers.pidOf("broker");
        Running submitter = cluster.shell()
                .start("until [ -e enough ]; do PBS_REQUEST_TIMEOUT=200 qsub -h" + SLEEP + " || exit; sleep 0.2; done");

        cluster.output("kill -TERM " + server);
        await().atMost(Duration.ofMinutes(1)).until(() -> servers.instances().size() == 2);
        cluster.output("kill -KILL " + broker + "; millrace up && touch enough");

        Shell.Result submitted = submitter.finish();
        assertThat(submitted.err()).isEmpty();
        assertThat(cluster.output("qselect")).isEqualTo(submitted.out().strip());
    }

    @Test
    void aChainOfJobsSurvivesErasedStores() {
        String first = cluster.output("qsub -h -- /bin/true");
        String chain = cluster.output(
                "job=%s; for i in $(seq 19); do job=$(qsub -W depend=afterok:$job -- /bin/sh -c 'echo $PBS_JOBID >> %s/chain'); echo $job; done"
                        .formatted(first, folder));
        String listing = "qstat -f | grep -v 'owning_server_info\\|eligible_time'";
        String before = cluster.output(listing);

        cluster.output("millrace down && rm -r home/stores && millrace up");

        assertThat(cluster.output(listing)).isEqualTo(before);
        cluster.output("qrls " + first);
        servers.awaitCount("qselect", 0);
        assertThat(cluster.output("cat chain")).isEqualTo(chain);
    }
}
