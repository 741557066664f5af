package org.millrace.tools.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tasks, terminals, qpeek and hooks on nodes, with two servers and each agent in a process of its own. */
class InsideJobsSlowIT {
    private static final String TWO_HOSTS = "-l select=2:ncpus=1:mpiprocs=2 -l place=scatter -l wd -j oe";

    @TempDir
    static Path folder;

    private static TestCluster cluster;

    @BeforeAll
    static void start() {
        cluster = new TestCluster(folder);
        cluster.up("--name head --servers 2 --nodes 3 --ncpus 4 --mem 8gb");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @AfterEach
    void tidyUp() {
        cluster.run("qmgr -c 'delete hook site'; rm -f go pid.* out; pbsnodes -r n1 n2 n3");
        cluster.await("qselect | xargs -r qdel; test -z \"$(qselect)\"");
    }

    private static String submit(String options, String script) throws IOException {
        Files.writeString(folder.resolve("job.sh"), "#!/bin/bash\n" + script);
        return cluster.output("qsub " + options + " -o out job.sh");
    }

    private static String outputOf(String job) {
        cluster.awaitState(job, "F");
        return cluster.output("cat out");
    }

    private static void hook(String settings, String python) throws IOException {
        Files.writeString(folder.resolve("hook.py"), "import pbs\ne = pbs.event()\n" + python);
        cluster.output("qmgr -c 'create hook site " + settings
                + "'; qmgr -c 'import hook site application/x-python default hook.py'");
    }

    @Test
    void tasksRunOnTheJobsHostsAndOnNoOthers() throws IOException {
        String job = submit(TWO_HOSTS, """
                where='echo $PBS_VNODENUM $(basename ${TMPDIR%/jobs/*})'
                pbsdsh -- sh -c "$where" | sort
                pbsdsh -s -c 3 sh -c 'echo turn $PBS_TASKNUM; exit $PBS_VNODENUM'; echo status $?
                pbs_tmrsh n2 -n "$where; exit 9"; echo status $?
                pbsdsh -n 2 no-such-program; echo status $?
                pbs_tmrsh n3 true; echo status $?
                echo n3 > forged; PBS_NODEFILE=forged pbsdsh true; echo status $?
                pbsdsh -n 3 -- head -c 3000000 /dev/zero | wc -c
                pbsdsh -o -n 2 sh -c 'until [ -e go ]; do sleep 0.1; done; echo late' > late; touch go
                until [ -s late ]; do sleep 0.1; done; cat late
                """);

        assertThat(outputOf(job)).isEqualTo("""
                0 n1
                1 n1
                2 n2
                3 n2
                turn 2
                turn 3
                pbsdsh: task 1 on n1 exit status 1
                turn 4
                pbsdsh: task 2 on n2 exit status 2
                status 1
                2 n2
                status 9
                =>> PBS: cannot run no-such-program: No such file or directory
                pbsdsh: task 2 on n2 exit status 127
                status 127
                pbs_tmrsh: n3 is not one of the job's hosts
                pbs_tmrsh: did you mean n1?
                status 255
                pbsdsh: n3: n3 is not one of the job's hosts: did you mean n1?
                status 255
                3000000
                late""");
    }

    @Test
    void tasksAreCountedSuspendedResumedAndKilledWithTheJob() throws IOException {
        String job = submit(TWO_HOSTS, "pbsdsh -n 2 -- sh -c 'echo $$ > pid.2; while :; do :; done'");
        cluster.await("qstat -f " + job + " | grep -q 'cput = 00:00:0[1-9]'");
        String state = "cut -d' ' -f3 /proc/$(cat pid.2)/stat";

        cluster.output("qsig -s suspend " + job);
        assertThat(cluster.output(state)).isEqualTo("T");
        cluster.output("qsig -s resume " + job);
        cluster.await("test $(" + state + ") = R");
        cluster.output("qdel " + job);
        cluster.awaitState(job, "F");

        assertThat(cluster.run(state).status()).isNotZero();
        assertThat(cluster.output("qstat -xf " + job))
                .contains("resources_used.cput")
                .doesNotContain("cput = 00:00:00");
    }

    @Test
    void aReleasedHostLosesItsTasksAndLeavesTheNodeFile() throws IOException {
        String job = submit(TWO_HOSTS, """
                pbs_tmrsh n2 'echo $$ > pid.2; exec sleep 600' 2>/dev/null &
                until [ -s pid.2 ]; do sleep 0.1; done
                pbs_release_nodes -j $PBS_JOBID n2; wait
                while grep -q n2 $PBS_NODEFILE || [ -e /proc/$(cat pid.2) ]; do sleep 0.1; done
                pbsdsh echo left
                """);

        assertThat(outputOf(job)).isEqualTo("left\nleft");
    }

    @Test
    void aTasksOutputComesWholeAndOnceThroughTheLossOfEachDaemon() throws IOException {
        String job = submit(TWO_HOSTS, """
                pbsdsh -- sh -c 'i=0; until [ -e go ]; do echo $PBS_VNODENUM $((i+=1)); echo $i > pid.$PBS_VNODENUM; sleep 0.2; done' > lines
                echo status $?
                for n in 0 1 2 3; do grep "^$n " lines | cut -d' ' -f2 | cmp - <(seq $(cat pid.$n)); done
                """);
        cluster.await("test -s pid.3");
        for (JsonNode process : cluster.status().get("processes")) {
            if (process.get("role").asText().equals("server")
                    || process.get("name").asText().equals("n2")) {
                cluster.output("kill -KILL " + process.get("pid"));
                cluster.await("test $(ls /proc/" + process.get("pid") + "/task | wc -l) -le 1");
                cluster.up();
            }
        }
        cluster.output("touch go");

        assertThat(outputOf(job)).isEqualTo("status 0");
    }

    @Test
    void qpeekShowsAndFollowsOutputThroughEitherServer() throws IOException {
        String job = submit("-h -l wd -e /dev/null", "seq 3; until [ -e go ]; do sleep 0.1; done; echo last");
        assertThat(cluster.run("qpeek " + job).err()).contains("has not started");
        Shell.Running follower = cluster.shell().start("qpeek -f " + job);
        cluster.output("qrls " + job);
        Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .until(() -> follower.outSoFar().contains("3"));

        for (JsonNode process : cluster.status().get("processes")) {
            if (process.get("role").asText().equals("server")) {
                assertThat(cluster.output("PBS_SERVER_INSTANCES=" + process.get("name") + " qpeek -n 2 " + job))
                        .isEqualTo("2\n3");
            }
        }
        assertThat(cluster.run("qpeek -e " + job).err()).contains("writes straight to /dev/null");
        cluster.output("touch go");

        assertThat(follower.finish()).isEqualTo(new Shell.Result(0, "1\n2\n3\nlast\n", ""));
        cluster.awaitState(job, "F");
        assertThat(cluster.run("qpeek " + job).err()).contains("Job has finished");
    }

    @Test
    void anInteractiveJobHasTheWindowsSizeAndTakesCtrlC() throws IOException {
        try (Pty terminal = new Pty(cluster.shell(), "qsub -I -S /bin/bash -W block=true " + TWO_HOSTS)) {
            terminal.await("job \\S+ ready");
            terminal.type("echo $PBS_ENVIRONMENT $TERM $(stty size)\r");
            terminal.await("PBS_INTERACTIVE vt100 30 100");
            terminal.resize(41, 123);
            terminal.type("until stty size | grep ^41; do sleep 0.1; done\r");
            terminal.await("41.* 123");

            terminal.type("pbsdsh -n 2 -- sh -c 'echo $$ > pid.2; exec sleep 600'\r");
            cluster.await("test -s pid.2");
            terminal.type("\003");
            cluster.await("test ! -e /proc/$(cat pid.2)");
            terminal.type("echo interrupted=$?; seq 50000; exit 6\r");

            terminal.await("modes restored");
            assertThat(terminal.shown()).contains("interrupted=130", "49999\r\n50000\r\n", "completed", "status=6");
        }
    }

    @Test
    void aShortCommandsOutputIsShownAfterALongPrologue() throws IOException {
        // Longer than an agent lets a qsub be silent.
        hook("event=execjob_prologue", "import time\ntime.sleep(17)");
        try (Pty terminal = new Pty(cluster.shell(), "qsub -I -W block=true -- /bin/echo all-there")) {
            terminal.await("modes restored");
            assertThat(terminal.shown()).contains("all-there", "status=0");
        }
    }

    @Test
    void aQsubThatIsKilledEndsItsJob() throws IOException {
        try (Pty terminal = new Pty(cluster.shell(), "qsub -I -- sh -c 'echo in-$PBS_JOBID; sleep 600'")) {
            String job = terminal.await("in-(\\S+head)");
            terminal.qsub().destroyForcibly();
            cluster.awaitState(job, "F");
            assertThat(cluster.output("qstat -xfw " + job)).contains("the connection to its terminal was lost");
        }
    }

    @Test
    void aSignalOrTheLossOfTheAgentEndsTheJobAndRestoresTheTerminal() throws IOException {
        String line = "qsub -I -l select=vnode=n1 -- sh -c 'echo in-$PBS_JOBID; sleep 600'";
        Map<String, Consumer<Pty>> dropsByComment = Map.of(
                "terminated", terminal -> terminal.qsub().destroy(),
                "the agent of n1 was stopped", terminal -> cluster.output("millrace agent restart n1"));
        for (Map.Entry<String, Consumer<Pty>> drop : dropsByComment.entrySet()) {
            try (Pty terminal = new Pty(cluster.shell(), line)) {
                String job = terminal.await("in-(\\S+head)");
                drop.getValue().accept(terminal);
                terminal.await("modes restored");
                cluster.awaitState(job, "F");
                assertThat(cluster.output("qstat -xfw " + job)).contains(drop.getKey());
            }
        }
    }

    @Test
    void ctrlCWhileTheJobWaitsDeletesIt() throws IOException {
        try (Pty terminal = new Pty(cluster.shell(), "qsub -I -l ncpus=64")) {
            String job = terminal.await("waiting for job (\\S+) to");
            terminal.type("\003");
            cluster.awaitState(job, "F");
        }
    }

    @Test
    void jobHooksRunOnEveryHostAndChangeWhatIsLaunched() throws IOException {
        hook("event=\"execjob_begin,execjob_prologue,execjob_launch,execjob_epilogue,execjob_end\"", """
                host = pbs.get_local_nodename()
                with open("%s/pid." + host, "a") as log:
                    print(e.type, e.job.in_ms_mom(), e.job.Exit_status, file=log)
                if e.type == pbs.EXECJOB_BEGIN:
                    e.job.Variable_List["BEGUN"] = host + " " + e.job.Variable_List["GIVEN"]
                if e.type == pbs.EXECJOB_LAUNCH:
                    e.env["LAUNCHED"] = e.argv[0]
                if e.type == pbs.EXECJOB_END:
                    e.vnode_list[host].resources_available["ngpus"] = 3
                """.formatted(
                        folder));

        String job = submit(
                TWO_HOSTS + " -v GIVEN=x", "echo $BEGUN $LAUNCHED; pbs_tmrsh n2 'echo $BEGUN $LAUNCHED'; exit 2");

        assertThat(outputOf(job)).isEqualTo("n1 x /bin/bash\nn2 x /bin/sh");
        assertThat(cluster.output("cat pid.n1"))
                .isEqualTo("64 True None\n128 True None\n2048 True None\n256 True 2\n512 True 2");
        assertThat(cluster.output("cut -d' ' -f1,2 pid.n2"))
                .isEqualTo("64 False\n128 False\n2048 False\n256 False\n512 False");
        assertThat(cluster.output("pbsnodes n2")).contains("resources_available.ngpus = 3");
    }

    @Test
    void aHookThatUsesWhatMillraceLacksFailsByNameAndLineAndItsNodeGoesOffline() throws IOException {
        hook("event=execjob_prologue,fail_action=offline_vnodes", """
                if pbs.get_local_nodename() == "n2":
                    e.job.release_nodes(keep_select="ncpus=1")
                """);

        String job = submit(TWO_HOSTS, "sort -u $PBS_NODEFILE");

        assertThat(outputOf(job)).isEqualTo("n1\nn3");
        assertThat(cluster.output("pbsnodes n2")).contains("offlined by hook 'site' due to hook error");
        assertThat(cluster.output("tracejob " + job))
                .contains(
                        "n2: execjob_prologue hook 'site' encountered an exception: line 4: Millrace does not support job.release_nodes");
    }
}
