package org.millrace.tools.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HooksIT {
    private static final Path EXAMPLES = Path.of("../examples/hooks").toAbsolutePath();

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

    @AfterEach
    void deleteTheHook() {
        cluster.run("qmgr -c 'delete hook site'");
    }

    private static void create(String settings, String type, Path script) {
        assumeTrue(!type.equals("python") || cluster.run("command -v python3").status() == 0, "there is no python3");
        cluster.output("qmgr -c 'create hook site " + settings + "'");
        load(type, script);
    }

    private static void load(String type, Path file) {
        cluster.output("qmgr -c 'import hook site application/x-" + type + " default " + file + "'");
    }

    private static String failureOf(String line) {
        return cluster.output("! " + line + " 2>&1");
    }

    @Test
    void submissionsAndChangesPassThroughAPythonHook() {
        create("event=\"queuejob,modifyjob\"", "python", EXAMPLES.resolve("limit_walltime.py"));
        load("config", EXAMPLES.resolve("limit_walltime.json"));

        String job = cluster.output("echo true | qsub -h");

        assertThat(cluster.output("qstat -f " + job)).contains("Resource_List.walltime = 01:00:00");
        assertThat(failureOf("qalter -l walltime=49:00:00 " + job)).contains("walltime may be 48:00:00 at most");
    }

    @Test
    void anyProgramCanBeAHook() {
        create("event=queuejob", "executable", EXAMPLES.resolve("require_account.sh"));

        assertThat(failureOf("qsub -h -- /bin/true")).isEqualTo("qsub: name an account with -A");
        assertThat(cluster.output("qsub -h -A physics -- /bin/true")).endsWith(".head");
    }

    @Test
    void aRunjobHookHoldsAJobBackAndThenChangesItsRun() throws IOException {
        Path script = Files.writeString(folder.resolve("run.py"), """
                import pbs
                e = pbs.event()
                if e.job.project != "seen":
                    e.job.project = "seen"
                    e.job.Hold_Types = pbs.hold_types("u")
                    e.reject("look at it first")
                e.job.Variable_List["WHERE"] = e.job.exec_vnode.chunks[0].vnode_name + " " + e.requestor
                e.job.Output_Path = "chosen.out"
                """);
        create("event=runjob", "python", script);

        String job = cluster.output("echo 'echo $WHERE' | qsub -l select=vnode=n1");
        cluster.awaitState(job, "H");
        assertThat(cluster.output("qstat -f " + job)).contains("comment = Not Running: PBS Error: look at it first");
        cluster.output("qrls " + job);
        cluster.awaitState(job, "F");

        assertThat(cluster.output("cat chosen.out")).isEqualTo("n1 Scheduler");
    }

    @Test
    void aHookReadsWhatASuspendedJobReleasedAndCannotSetIt() throws IOException {
        Path script = Files.writeString(folder.resolve("released.py"), """
                import pbs
                e = pbs.event()
                if e.job.Job_Name == "forge":
                    e.job.resources_released = "(n1:ncpus=9)"
                else:
                    e.reject("%s of %s by %s" % (e.job_o.resources_released, e.job_o.resource_released_list["ncpus"],
                                                 pbs.server().restrict_res_to_release_on_suspend))
                """);
        create("event=modifyjob", "python", script);
        cluster.output("qmgr -c 'set server restrict_res_to_release_on_suspend=ncpus'");
        String job = cluster.output("qsub -l select=1:ncpus=2:host=n1 -- /bin/sleep 300");
        cluster.awaitState(job, "R");
        cluster.output("qsig -s suspend " + job);

        assertThat(failureOf("qalter -N look " + job)).contains("(n1:ncpus=2) of 2 by ncpus");
        assertThat(failureOf("qalter -N forge " + job)).contains("site");
        assertThat(cluster.output("qstat -f " + job + " && qdel " + job)).contains("resources_released = (n1:ncpus=2)");
    }

    @Test
    void aRunjobHookSeesTheChosenAlternative() throws IOException {
        Path script = Files.writeString(folder.resolve("chosen.py"), """
                import pbs
                e = pbs.event()
                e.job.Variable_List["SEEN"] = f"{e.alternative} {e.job.Resource_List['ncpus']}"
                """);
        create("event=runjob", "python", script);

        cluster.output("qsub -W block=true -o seen.out -l ncpus=99 --OR -l ncpus=2 -- printenv SEEN");

        assertThat(cluster.output("cat seen.out")).isEqualTo("2 2");
    }

    private static void provisionWith(Path script) {
        create("event=provision,provision_resources=\"*\",alarm=120", "python", script);
        for (String setting : List.of(
                "provision_enable=true",
                "resources_available.aoe=\"rhel,sles\"",
                "resources_available.eoe=\"low,high\"",
                "resources_available.ioe=\"flat,cache\"")) {
            cluster.output("qmgr -c 'set node n1,n2 " + setting + "'");
        }
    }

    @Test
    void theExampleHooksChangeANodeAtOnceOrThroughAReboot() {
        provisionWith(EXAMPLES.resolve("switch_power.py"));
        String job = cluster.output("qsub -l select=1:eoe=low:host=n2 -o power.out -- /bin/cat " + cluster.home()
                + "/spool/n2/setting.eoe");
        cluster.awaitState(job, "F");
        assertThat(cluster.output("cat power.out")).isEqualTo("low");

        load("python", EXAMPLES.resolve("reboot_into.py"));
        job = cluster.output(
                "qsub -l select=1:aoe=sles:host=n2 -o image.out -- /bin/cat " + cluster.home() + "/spool/n2/current");
        cluster.awaitState(job, "F");
        assertThat(cluster.output("cat image.out")).isEqualTo("aoe=sles");
        assertThat(cluster.output("pbsnodes n2")).contains("current_aoe = sles", "current_eoe = low");
    }

    @Test
    void aJobWaitsForItsNodeToRebootAndOneThatComesBackWrongGoesOffline() throws IOException {
        Path called = folder.resolve("called");
        provisionWith(Files.writeString(folder.resolve("wait.py"), """
                import pbs
                open("%s", "w").close()
                pbs.event().accept(0)
                """.formatted(called)));
        String job = cluster.output("echo 'echo ran' | qsub -l select=1:aoe=rhel:host=n1 -o rebooted.out");
        cluster.await("rm " + called);
        assertThat(cluster.output("qstat -f " + job)).contains("job_state = R", "substate = 71");
        assertThat(cluster.output("pbsnodes n1")).contains("state = provisioning");
        assertThat(failureOf("qmgr -c 'delete node n1'")).contains("Cannot delete vnode if vnode is provisioning");

        Path stated = cluster.home().resolve("spool/n1/current");
        cluster.output("echo aoe=sles > " + stated + "; millrace agent restart n1; rm " + stated);
        cluster.await("pbsnodes -l | grep -q 'n1 .*offline .*failed provisioning'");
        cluster.output("pbsnodes -r n1");
        cluster.await("rm " + called);
        cluster.output("millrace agent restart n1");

        cluster.awaitState(job, "F");
        assertThat(cluster.output("cat rebooted.out")).isEqualTo("ran");
        assertThat(cluster.output("grep -h ';" + job + ";' " + cluster.home()
                        + "/server_priv/accounting/* | cut -d';' -f2 | xargs"))
                .startsWith("Q P p P p S");
    }

    @Test
    @Tag("slow")
    void anAgentThatRestartsWithTheServerDoesNotPassForTheRebootOfARepeatedCall() throws IOException {
        Path calls = folder.resolve("calls");
        provisionWith(Files.writeString(folder.resolve("again.py"), """
                import pathlib, time, pbs
                calls = pathlib.Path("%s")
                if not calls.exists():
                    calls.write_text("first")
                    time.sleep(100)
                calls.write_text("second")
                pbs.event().accept(0)
                """.formatted(calls)));
        String job = cluster.output("qsub -l select=1:eoe=high:host=n1 -- /bin/true");
        cluster.await("grep -q first " + calls);
        Path stated = Files.writeString(cluster.home().resolve("spool/n1/current"), "eoe=low");

        cluster.kill();
        cluster.up();
        cluster.await("grep -q second " + calls);
        cluster.output("echo eoe=high > " + stated + "; millrace agent restart n1; rm " + stated);

        assertThat(cluster.output("pbsnodes n1")).doesNotContain("offline");
        cluster.awaitState(job, "F");
    }

    @Test
    void provisioningGoesOnAfterTheServerIsKilledMidway() throws IOException {
        Path first = folder.resolve("first");
        provisionWith(Files.writeString(folder.resolve("hang.py"), """
                import os, pathlib, time, pbs
                first = pathlib.Path("%s")
                if not first.exists():
                    first.write_text(str(os.getpid()))
                    time.sleep(100)
                pbs.event().accept(1)
                """.formatted(first)));
        cluster.output("qmgr -c 'set server max_concurrent_provision=1'");
        String job = cluster.output("qsub -l select=2:ioe=flat -l place=scatter -- /bin/true");
        cluster.await("test -s " + first + " && pbsnodes -a | grep -q wait-provisioning");
        assertThat(cluster.output("pbsnodes -a")).containsOnlyOnce("state = provisioning");

        cluster.kill();
        cluster.up();

        cluster.awaitState(job, "F");
        assertThat(cluster.output("qstat -xf " + job)).contains("Exit_status = 0", "run_count = 1");
        assertThat(cluster.output("pbsnodes -a | grep -cE 'state = free|current_ioe = flat'"))
                .isEqualTo("4");
        assertThat(cluster.run("cat /proc/$(cat " + first + ")/cmdline | grep -q python")
                        .status())
                .as("the hook that was left behind is dead")
                .isNotZero();
    }

    @Test
    void aPeriodicHookTakesAVnodeOfflineAndBringsItBack() throws IOException {
        create("event=periodic,freq=1", "python", EXAMPLES.resolve("drain_listed.py"));

        load("config", Files.writeString(folder.resolve("drain.txt"), "n2\n"));
        cluster.await("pbsnodes n2 | grep -q 'state = offline'");
        assertThat(cluster.output("pbsnodes n2")).contains("comment = drained by hook");

        load("config", Files.writeString(folder.resolve("drain.txt"), "none\n"));
        cluster.await("pbsnodes n2 | grep -q 'state = free'");
    }

    @Test
    void theHealthCheckTakesANodeOfflineAndBringsItBack() throws IOException {
        cluster.output("mkdir -p scratch/n1; pbsnodes -r n1 n2; qmgr -c 'unset node n1,n2 comment'");
        Path config = Files.writeString(
                folder.resolve("health.json"), "{\"least_free_mb\": {\"" + folder + "/scratch/{host}\": 1}}");
        create(
                "event=\"exechost_startup,exechost_periodic,execjob_begin\",freq=1,enabled=false",
                "python",
                EXAMPLES.resolve("check_health.py"));
        load("config", config);
        cluster.output("qmgr -c 'set hook site enabled=true'");
        String job = cluster.output("qsub -l select=vnode=n2 -o /dev/null -j oe -- /bin/true");

        cluster.await("pbsnodes n2 | grep -q 'comment = health check: cannot write to .*/scratch/n2'");
        assertThat(cluster.output("pbsnodes -l")).contains("n2", "offline").doesNotContain("n1 ");
        cluster.awaitState(job, "Q");

        cluster.output("mkdir scratch/n2");
        cluster.awaitState(job, "F");
        assertThat(cluster.output("pbsnodes n2")).contains("state = free").doesNotContain("comment");
    }
}
