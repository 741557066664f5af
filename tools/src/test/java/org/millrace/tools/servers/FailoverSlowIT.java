package org.millrace.tools.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Status;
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
    void jobsThatRunOnKeepRunningAndTheirDependentsStartOnce() {
        String script = "until [ -e %s/go ]; do sleep 1; done; exit 3".formatted(folder);
        String first = cluster.output("qsub -- /bin/sh -c '" + script + "'");
        String dependents = cluster.output(
                "for i in $(seq 24); do qsub -W depend=afternotok:%s -- /bin/sh -c 'echo $PBS_JOBID >> %s/after'; done"
                        .formatted(first, folder));
        cluster.await("qstat -f " + first + " | grep session_id");
        String session = servers.attribute("qstat -f " + first, "session_id");

        servers.killAndAwaitTakeover(servers.attribute("qstat -f " + first, "owning_server_info"));

        assertThat(cluster.output("qstat -f " + first))
                .contains("job_state = R", "run_count = 1", "session_id = " + session);
        cluster.output("touch go");
        servers.awaitCount("qselect", 0);
        assertThat(servers.attribute("qstat -xf " + first, "Exit_status")).isEqualTo("3");
        assertThat(cluster.output("cat after").lines())
                .containsExactlyInAnyOrderElementsOf(dependents.lines().toList());
    }

    @Test
    void oneConnectionListsEveryJobUnchangedWhileShardsMove() {
        List<String> jobs = cluster.output("for i in $(seq 40); do qsub -h" + SLEEP + "; done")
                .lines()
                .toList();
        String history = "qstat -f | grep mtime; millrace events --job " + jobs.get(0);
        String before = cluster.output(history);
        String owner = servers.attribute("qstat -f " + jobs.get(0), "owning_server_info");

        try (Ifl pbs = Ifl.connect(new ClusterHome(cluster.home()))) {
            assertThat(pbs.selectJobs(List.of())).isEqualTo(jobs);
            cluster.output("kill -KILL " + servers.pidOf(owner));
            await().atMost(Duration.ofMinutes(1)).until(() -> {
                List<Status> listed = pbs.status(ObjectKind.JOB);
                assertThat(listed).map(Status::name).isEqualTo(jobs);
                return !listed.get(0).get("owning_server_info").orElseThrow().equals(owner);
            });

            assertThat(cluster.output(history)).isEqualTo(before);
            assertThat(pbs.deleteJobs(jobs)).isEmpty();
        }
        servers.reset();
        assertThat(servers.instances()).contains(owner);
    }

    @Test
    void aServerThatJoinsWithAnEmptyDiskFailsNoRequestAndRepeatsNothing() throws IOException {
        Files.writeString(
                folder.resolve("note.py"),
                "import pbs\nwith open('%s/noted', 'a') as log:\n    log.write('hook\\n')\n".formatted(folder));
        cluster.output("qmgr -c 'create hook note event=runjob'");
        cluster.output("qmgr -c 'import hook note application/x-python default note.py'");
        Files.writeString(
                folder.resolve("mailer"), "#!/bin/sh\ncat >/dev/null; echo mail >> %s/noted\n".formatted(folder));
        cluster.output("chmod +x mailer; qmgr -c 'set server mailer = " + folder + "/mailer'");
        String done = cluster.output("qsub -m e -W block=true -- /bin/sh -c 'echo job >> " + folder + "/noted'");
        cluster.await("grep -q mail noted");
        String third = cluster.status().get("processes").get(2).get("name").asText();
        servers.killAndAwaitTakeover(third);
        Running submitter =
                cluster.shell().start("until [ -e joined ]; do qsub -h" + SLEEP + " || exit; sleep 0.5; done");

        cluster.output("rm -r home/stores/server-3 && millrace up; touch joined");

        Shell.Result submitted = submitter.finish();
        assertThat(submitted.err()).isEmpty();
        assertThat(servers.via(third).output("qselect"))
                .isEqualTo(submitted.out().strip());
        await().atMost(Duration.ofMinutes(3))
                .until(() -> cluster.output("millrace shards").contains(third));
        cluster.await("millrace replay --verify");
        cluster.output("qmgr -c 'delete hook note'; qmgr -c 'set server mailer = none'");
        assertThat(cluster.output("cat noted").lines()).containsExactly("hook", "job", "mail");
        assertThat(cluster.output("grep -h ';%s;' home/server_priv/accounting/2* | cut -d';' -f2".formatted(done))
                        .lines())
                .containsExactly("Q", "S", "E");
    }

    @Test
    void withoutKafkaRequestsFailAsInAnOutageAndNoJobIsUnknown() {
        String job = cluster.output("qsub -h" + SLEEP);
        long broker = servers.pidOf("broker");
        Shell hasty = cluster.shell().with("PBS_REQUEST_TIMEOUT", "3");

        String readiness = "curl -s -o /dev/null -w '%{http_code}' "
                + cluster.status().get("url").asText() + "/ready";
        assertThat(cluster.output(readiness)).isEqualTo("200");

        cluster.output("kill -STOP " + broker);
        try {
            cluster.await("test $(" + readiness + ") = 503");
            Running read = hasty.start("qstat " + job);
            Running change = hasty.start("qalter -N late " + job);
            assertThat(read.finish())
                    .matches(result -> result.status() != 0 && result.out().isEmpty())
                    .extracting(Shell.Result::err)
                    .asString()
                    .containsSubsequence("cannot connect to server head", "Server temporarily unavailable");
            assertThat(change.finish().err())
                    .containsSubsequence("cannot connect to server head", "Request outcome unknown");
        } finally {
            cluster.output("kill -CONT " + broker);
        }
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
