package org.millrace.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.HookEvent;
import org.millrace.model.stream.StreamRequest;
import org.millrace.schemas.run.HookRunner;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.scheduler.Allocation;

class NodeHooksTest extends AgentFixture {
    private static final String FOR_JOBS = "execjob_begin,execjob_prologue,execjob_launch,execjob_epilogue,execjob_end";

    private static HookRunner.Result setting(String variable, List<String> arguments) {
        return new HookRunner.Result(
                HookRunner.Verdict.ACCEPTED,
                "",
                new TreeMap<>(),
                new TreeMap<>(Map.of(variable, Optional.of("set"))),
                null,
                arguments);
    }

    @Test
    void eachEventRunsOnceInOrderAndMayChangeWhatIsLaunched() throws IOException {
        server.setHooks(FakeHooks.hook(FOR_JOBS, "none"));
        hooks.results.put(HookEvent.EXECJOB_BEGIN, setting("A", null));
        hooks.results.put(HookEvent.EXECJOB_LAUNCH, setting("B", List.of("sh", "-c", "echo $A $B; exit 5")));

        TestJob job = job("echo the script");
        run(job);
        server.ends.clear();
        restartAgent();
        end(job);

        assertThat(read("out")).isEqualTo("set set\n");
        assertThat(hooks.calls).map(HookEvent::word).containsExactly(FOR_JOBS.split(","));
        assertThat(hooks.lastDetails.get(HookEvent.EXECJOB_EPILOGUE).get("job").toString())
                .contains("Exit_status=5");
    }

    @Test
    void aFailedPrologueStopsTheStartAndTakesTheVnodeOffline() {
        server.setHooks(FakeHooks.hook(FOR_JOBS, "offline_vnodes"));
        hooks.results.put(HookEvent.EXECJOB_PROLOGUE, HookRunner.Result.failed("it broke"));

        RunEnd end = run(job("touch ran"));

        assertThat(end.outcome()).isEqualTo(RunEnd.Outcome.NOT_STARTED);
        assertThat(end.note()).isEqualTo("it broke");
        assertThat(hooks.calls)
                .containsExactly(HookEvent.EXECJOB_BEGIN, HookEvent.EXECJOB_PROLOGUE, HookEvent.EXECJOB_END);
        assertThat(server.vnode)
                .containsEntry("state", "offline")
                .containsEntry("comment", "offlined by hook 'check' due to hook error");
    }

    @Test
    void theScriptWaitsForItsSistersHooksAndDoesNotStartIfOneRefuses() {
        server.setHooks(FakeHooks.hook("execjob_begin", "none"));
        TestJob job = job("touch ran");
        job.slots = List.of(job.slots.get(0), new Allocation.Slot("n2", null, 1, 0, 0, List.of()));
        list(job);
        until(() -> server.gathered.contains(job.id));

        job.part = new ListedRun.Part(false, false, "n2: no scratch");

        assertThat(run(job).note()).isEqualTo("n2: no scratch");
        assertThat(hooks.calls).isEmpty();
    }

    @Test
    void aFailedStartupHookTurnsWaitingJobsAwayUntilItRecovers() {
        agent.close();
        server.setHooks(FakeHooks.hook("exechost_startup", "offline_vnodes,clear_vnodes_upon_recovery"));
        hooks.results.put(HookEvent.EXECHOST_STARTUP, HookRunner.Result.failed("it broke"));
        TestJob job = list(job("touch ran"));
        startAgent();
        assertThat(end(job).note()).contains("startup hook has taken n1 offline");

        hooks.results.clear();
        restartAgent();
        until(() -> server.vnode.equals(Map.of("state", "free", "comment", "")));
    }

    @Test
    void aRepeatedRequestForTasksGetsTheLaunchHooksFirstVerdict() {
        server.setHooks(FakeHooks.hook("execjob_launch", "none"));
        hooks.results.put(HookEvent.EXECJOB_LAUNCH, HookRunner.Result.failed("it hung"));
        TestJob job = list(sister());
        until(() -> server.ready.contains(job.id));
        StreamRequest tasks = new StreamRequest.RunTasks(
                "7", 1, "n1", "a", List.of("true"), List.of(new StreamRequest.Task(0, 2)), 0, 0);

        assertThat(server.ask(job.id, tasks).refusal()).isEqualTo("it hung");
        assertThat(server.ask(job.id, tasks).refusal()).isEqualTo("it hung");
        assertThat(hooks.calls).containsExactly(HookEvent.EXECJOB_LAUNCH);
    }

    @Test
    void aLaunchHookSeesATasksVariablesWithoutWhatItGaveTheScript() throws IOException {
        server.setHooks(FakeHooks.hook("execjob_launch", "none"));
        hooks.results.put(HookEvent.EXECJOB_LAUNCH, setting("FROM_HOOK", null));
        TestJob job = listAndAwaitWaiting(job(WAIT));

        ask(
                job,
                new StreamRequest.RunTasks(
                        "7", 1, "n1", "a", List.of("true"), List.of(new StreamRequest.Task(0, 2)), 0, 0));

        assertThat(hooks.calls).hasSize(2);
        assertThat(hooks.lastDetails.get(HookEvent.EXECJOB_LAUNCH).get("env").toString())
                .contains("PBS_JOBID")
                .doesNotContain("FROM_HOOK");
    }
}
