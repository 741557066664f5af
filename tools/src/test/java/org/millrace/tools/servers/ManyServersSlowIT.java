package org.millrace.tools.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.ClusterHome;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.ifl.call.Submission;
import org.millrace.ifl.http.HttpEndpoint;
import org.millrace.ifl.http.Route;
import org.millrace.ifl.http.ServerChoice;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.Shell.Result;
import org.millrace.tools.cluster.Shell.Running;
import org.millrace.tools.cluster.TestCluster;

/** Three servers that all work: they must look like one. */
class ManyServersSlowIT {
    private static final String SLEEP = " -- /bin/sleep 300";

    @TempDir
    static Path folder;

    private static ThreeServers servers;
    private static TestCluster cluster;
    private static List<Shell> doors;

    @BeforeAll
    static void start() {
        servers = new ThreeServers(folder);
        cluster = servers.cluster;
        doors = servers.instances().stream().map(servers::via).toList();
    }

    @AfterEach
    void deleteJobs() {
        cluster.await("qselect | xargs -r qdel; test -z \"$(qselect)\"");
    }

    @AfterAll
    static void stop() {
        servers.close();
    }

    @Test
    void eachPartHasAProcessOfItsOwn() {
        JsonNode status = cluster.status();

        assertThat(status.findValuesAsText("role"))
                .containsExactly("server", "server", "server", "broker", "agent", "agent", "agent", "agent");
        assertThat(status.findValuesAsText("pid")).doesNotHaveDuplicates();
        assertThat(status.findValuesAsText("name").subList(0, 3)).hasSameElementsAs(servers.instances());
        assertThat(cluster.run("millrace up").err()).contains("already running");
    }

    @Test
    void whatOneServerAnsweredAnyOtherShowsAtOnce() {
        for (int round = 0; round < 20; round++) {
            String job = doors.get(0).output("qsub -h" + SLEEP);
            doors.get(1).output("qalter -N renamed " + job);
            assertThat(doors.get(2).output("qstat -f " + job)).contains("Job_Name = renamed");
            doors.get(1).output("qdel " + job);
        }
    }

    @Test
    void jobsShowTheirOwnersAndAreListedInOrder() {
        String submitted = cluster.output("for i in $(seq 130); do qsub -h" + SLEEP + "; done");

        assertThat(doors).allSatisfy(door -> assertThat(door.output("qselect")).isEqualTo(submitted));
        List<String> owners = servers.attributes("qstat -f", "owning_server_info");
        assertThat(owners).hasSize(130).hasSameElementsAs(servers.instances());
        assertThat(cluster.output("qstat")).doesNotContain(owners.get(0));
        List<String[]> shards = cluster.output("millrace shards")
                .lines()
                .map(line -> line.split(" +"))
                .toList();
        assertThat(shards).hasSize(16);
        assertThat(shards.stream().flatMap(shard -> Collections.nCopies(Integer.parseInt(shard[2]), shard[1]).stream()))
                .containsExactlyInAnyOrderElementsOf(owners);

        String array = cluster.output("qsub -J 1-6" + SLEEP);
        assertThat(servers.attributes("qstat -tf '" + array + "'", "owning_server_info"))
                .hasSize(7)
                .containsOnly(servers.attribute("qstat -f '" + array + "'", "owning_server_info"));
    }

    @Test
    void aNodeShowsItsOwnerOnlyWhenAsked() {
        assertThat(cluster.output("qmgr -c 'list node n1'")).contains("owning_server_info");
        assertThat(cluster.output("qmgr -c 'list node n1 owning_server_info'")).contains("owning_server_info");
        assertThat(cluster.output("qmgr -c 'list node n1 Mom,Port'; qmgr -c 'print node n1'"))
                .doesNotContain("owning_server_info");
        assertThat(cluster.run("qmgr -c 'set node n1 owning_server_info=x'").err())
                .contains("15003");
    }

    @Test
    void aQueuedLimitIsExactAcrossServers() {
        doors.get(0).output("qmgr -c 'set server max_queued=\"[u:PBS_GENERIC=10]\"'");

        List<Running> submissions = IntStream.range(0, 40)
                .mapToObj(number -> doors.get(number % 3).start("qsub -h" + SLEEP))
                .toList();

        assertThat(submissions.stream()
                        .map(Running::finish)
                        .filter(result -> result.status() == 0)
                        .map(Result::out))
                .hasSize(10)
                .doesNotHaveDuplicates();
        cluster.output("qmgr -c 'unset server max_queued'");
    }

    @Test
    void aQueuedLimitIsExactUnderRacingSubmissionsMovesAndAlterations() {
        cluster.output("qmgr -c 'create queue small queue_type=e,enabled=t,max_queued=\"[p:scarce=4]\"'");
        List<Running> racers = new ArrayList<>();
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            lines.add("qmove small " + cluster.output("qsub -h -P scarce" + SLEEP));
            lines.add("qalter -P scarce " + cluster.output("qsub -h -q small" + SLEEP));
            lines.add("qsub -h -q small -P scarce" + SLEEP);
        }

        Collections.shuffle(lines, new Random(1));
        lines.forEach(line -> racers.add(doors.get(racers.size() % 3).start(line)));

        assertThat(racers.stream().map(Running::finish).filter(result -> result.status() == 0))
                .hasSize(4);
        assertThat(cluster.output("qselect -q small -P scarce").lines()).hasSize(4);
    }

    @Test
    void aRepeatedRequestGetsTheFirstAnswerFromEveryServer() {
        Call submit = new Call.SubmitJob(Submission.ofScript("true").withAttribute("Hold_Types", "u"));
        List<String> answers = new ArrayList<>();

        for (String instance : servers.instances()) {
            try (Endpoint door = new HttpEndpoint(
                    Route.to(new ClusterHome(cluster.home())), ServerChoice.parse(instance), Duration.ofMinutes(1))) {
                answers.add(Ifl.await(door.call("same", submit)));
            }
        }

        assertThat(answers).hasSize(3).containsOnly(cluster.output("qselect"));
    }

    @Test
    void aNewConfigurationBindsTheNextRequestAtEveryServer() throws IOException {
        Files.writeString(folder.resolve("refuse.py"), "import pbs\npbs.event().reject('closed today')\n");
        cluster.output("qmgr -c 'create hook refuse event=\"queuejob,modifyjob\",enabled=false'");
        cluster.output("qmgr -c 'import hook refuse application/x-python default refuse.py'");

        for (int round = 0; round < 6; round++) {
            Shell manager = doors.get(round % 3);
            Shell user = doors.get((round + 1) % 3);
            manager.output("qmgr -c 'set hook refuse enabled=true'");
            assertThat(user.run("qsub -h" + SLEEP).err()).contains("closed today");
            manager.output("qmgr -c 'set hook refuse enabled=false'");
            String job = user.output("qsub -h" + SLEEP);
            manager.output("qmgr -c 'set hook refuse enabled=true'");
            assertThat(user.run("qalter -N other " + job).err()).contains("closed today");
            manager.output("qmgr -c 'set hook refuse enabled=false'");
            user.output("qalter -N other " + job);
        }
        cluster.output("qmgr -c 'delete hook refuse'");
    }

    @Test
    void listingsCountsAndFailuresAreInOneOrderAcrossShards() {
        List<String> jobs = new ArrayList<>(cluster.output("for i in $(seq 24); do qsub -h" + SLEEP + "; done")
                .lines()
                .toList());

        doors.get(0).output("qorder " + jobs.get(0) + " " + jobs.get(23));
        Collections.swap(jobs, 0, 23);
        Result deletion = doors.get(1).run("qdel 900017 %s 900001 %s".formatted(jobs.remove(20), jobs.remove(2)));

        assertThat(deletion.status()).isNotZero();
        assertThat(deletion.err()).containsSubsequence("Unknown Job Id 900017", "Unknown Job Id 900001");
        for (Shell door : doors) {
            assertThat(door.output("qselect").lines()).containsExactlyElementsOf(jobs);
            assertThat(door.output("qstat -Bf")).contains("total_jobs = 22", "Held:22");
        }
    }

    @Test
    void allThatHasAShardShowsItsOwnerAndNothingElseDoes() throws IOException {
        Files.writeString(folder.resolve("owner.py"), """
                import pbs
                job = pbs.server().job(pbs.event().job.id)
                pbs.event().reject('held by %s' % job.owning_server_info)
                """);
        String job = cluster.output("qsub -h" + SLEEP);
        String owner = servers.attribute("qstat -f " + job, "owning_server_info");
        String reservation = cluster.output("pbs_rsub -R $(date -d tomorrow +%Y%m%d%H%M) -D 60")
                .split(" ")[0];
        cluster.output("qmgr -c 'create hook owner event=modifyjob'");
        cluster.output("qmgr -c 'import hook owner application/x-python default owner.py'");
        String hookSays = cluster.run("qalter -N other " + job).err();
        cluster.output("qmgr -c 'delete hook owner'");

        assertThat(hookSays).contains("held by " + owner);
        assertThat(cluster.output("qstat -f " + job))
                .endsWith("owning_server_info = " + owner)
                .doesNotContain("server_instance_id");
        assertThat(cluster.output("qstat -f -F json " + job)).containsPattern("\"owning_server_info\":\\s*\"" + owner);
        assertThat(servers.attributes("pbs_rstat -f; pbsnodes -av", "owning_server_info"))
                .hasSize(5)
                .isSubsetOf(servers.instances());
        assertThat(servers.attribute("qmgr -c 'list node n1 server_instance_id'", "server_instance_id"))
                .isEqualTo(servers.attribute("pbsnodes n1", "owning_server_info"));
        assertThat(cluster.output("qstat -Qf; qstat -Bf; qmgr -c 'list sched'; cat home/server_priv/accounting/2*"))
                .doesNotContain("owning_server_info");
        cluster.output("pbs_rdel " + reservation);
    }

    @Test
    void ofTwoRacingStartsOneWins() {
        cluster.output("qmgr -c 'set server scheduling=false'");
        String job = cluster.output("qsub" + SLEEP);

        Running onFirst = doors.get(0).start("qrun -H '(n1:ncpus=1)' " + job);
        Running onSecond = doors.get(1).start("qrun -H '(n2:ncpus=1)' " + job);

        assertThat(Stream.of(onFirst.finish(), onSecond.finish()).filter(result -> result.status() != 0))
                .singleElement()
                .satisfies(lost -> assertThat(lost.err()).contains("Request invalid for state of job"));
        await().until(() -> servers.attributes("pbsnodes -av", "resources_assigned.ncpus").stream()
                        .mapToInt(Integer::parseInt)
                        .sum()
                == 1);
        cluster.output("qmgr -c 'set server scheduling=true'");
    }

    @Test
    void preemptionReachesVictimsOnEveryServer() {
        cluster.output("for i in $(seq 16); do qsub" + SLEEP + "; done");
        servers.awaitCount("qselect -s R", 16);
        cluster.output("qmgr -c 'create queue fast queue_type=e,enabled=t,started=t,priority=200'");

        String urgent = cluster.output("qsub -q fast -l select=4:ncpus=4" + SLEEP);
        cluster.awaitState(urgent, "R");
        servers.awaitCount("qselect -s S", 16);

        cluster.output("qdel " + urgent);
        servers.awaitCount("qselect -s R", 16);
    }

    @Test
    void everyServerShowsARunsUsage() {
        String job = cluster.output("qsub" + SLEEP);

        for (String instance : servers.instances()) {
            cluster.await(
                    "PBS_SERVER_INSTANCES=" + instance + " qstat -f " + job + " | grep 'used.walltime = 00:0.:.[1-9]'");
        }
    }

    @Test
    void aHookRunsOnceForEachStart() throws IOException {
        Files.writeString(
                folder.resolve("count.py"),
                "import pbs\nwith open('%s/starts', 'a') as log:\n    log.write(pbs.event().job.id + '\\n')\n"
                        .formatted(folder));
        cluster.output(
                "qmgr -c 'create hook count event=runjob'; qmgr -c 'import hook count application/x-python default count.py'");

        String jobs = cluster.output("for i in $(seq 12); do qsub" + SLEEP + "; done");
        servers.awaitCount("qselect -s R", 12);

        cluster.output("qmgr -c 'delete hook count'");
        assertThat(Files.readAllLines(folder.resolve("starts")))
                .containsExactlyInAnyOrderElementsOf(jobs.lines().toList());
    }

    @Test
    void pbsSchedTakesASchedOverAndGivesItBack() {
        Running dedicated = cluster.shell().start("exec pbs_sched -I default");
        try {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> dedicated.outSoFar().contains("now runs here"));

            cluster.output("qsub -W block=true -- /bin/true");
            assertThat(cluster.output("millrace replay --verify"))
                    .contains("holds them: [scheduler.pbs-default/0]", "Verified");
            assertThat(cluster.run("pbs_sched -I default").err()).contains("Scheduler already connected", "15230");
        } finally {
            dedicated.process().destroyForcibly();
        }
        cluster.output("qsub -W block=true -- /bin/true");
    }

    @Test
    void pbsSchedNeedsOnlyKafkasCredentialsAndSchedulesItsOwnPartition() {
        cluster.output("millrace kafka-config --java > kafka.properties");
        cluster.output("qmgr -c 'create queue side queue_type=e,enabled=t,started=t,partition=side'");
        cluster.output("qmgr -c 'create sched side partition=side,scheduling=true'");
        cluster.output("qmgr -c 'set node n4 partition=side'");
        Shell elsewhere = cluster.shell().with("MILLRACE_HOME", folder + "/nowhere");

        Running dedicated = elsewhere.start("exec pbs_sched -I side --kafka-config kafka.properties");
        try {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> dedicated.outSoFar().contains("now runs here"));
            String job = cluster.output("qsub -q side -W block=true -- /bin/true");
            assertThat(servers.attribute("qstat -xf " + job, "exec_vnode")).startsWith("(n4:");
        } finally {
            dedicated.process().destroy();
            dedicated.finish();
        }

        cluster.output("qsub -q side -W block=true -- /bin/true");
        cluster.output("qmgr -c 'unset node n4 partition'");
        assertThat(elsewhere
                        .run("pbs_sched -I none --kafka-config kafka.properties")
                        .err())
                .contains("Unknown Scheduler");
    }
}
