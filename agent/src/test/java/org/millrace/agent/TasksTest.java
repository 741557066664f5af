package org.millrace.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.millrace.agent.usage.CpuSets;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;

class TasksTest extends AgentFixture {
    private record Result(String output, String error, List<Integer> statuses) {}

    private static StreamRequest.RunTasks tasks(
            String group, int copies, String script, long outputFrom, long errorFrom) {
        List<StreamRequest.Task> tasks = IntStream.range(0, copies)
                .mapToObj(copy -> new StreamRequest.Task(copy, copy + 2))
                .toList();
        return new StreamRequest.RunTasks(
                "7", 1, "n1", group, List.of("sh", "-c", script), tasks, outputFrom, errorFrom);
    }

    private Result runTasks(TestJob job, String group, int copies, String script) {
        StringBuilder output = new StringBuilder();
        StringBuilder error = new StringBuilder();
        StreamReply reply;
        do {
            reply = ask(job, tasks(group, copies, script, output.length(), error.length()));
            output.append(new String(reply.output(), UTF_8));
            error.append(new String(reply.error(), UTF_8));
        } while (reply.state() != StreamReply.State.ENDED);
        return new Result(output.toString(), error.toString(), reply.statuses());
    }

    private long startSleeper(TestJob job) throws IOException {
        until(() -> ask(job, tasks("a", 1, "echo $$ > new; mv new pid; exec sleep 600", 0, 0))
                        .state()
                == StreamReply.State.OPEN);
        until(() -> exists("pid"));
        return pidIn("pid");
    }

    @Test
    void aSisterRunsTasksAsTheOwnerWithItsOwnShareAndNoScript() {
        TestJob job = list(sister());
        until(() -> server.ready.contains(job.id));

        Result result = runTasks(
                job,
                "a",
                2,
                "echo $PBS_VNODENUM $(id -un) $CUDA_VISIBLE_DEVICES; echo no > /dev/stderr; exit $PBS_TASKNUM");

        assertThat(result.output().lines()).containsExactlyInAnyOrder("0 " + OWNER + " 3", "1 " + OWNER + " 3");
        assertThat(result.error()).isEqualTo("no\nno\n");
        assertThat(result.statuses()).containsExactly(2, 3);
        assertThat(exists("script-ran")).isFalse();
    }

    @Test
    void aGroupStartsOnceAndItsOutputOutlivesTheAgent() throws IOException {
        TestJob job = list(sister());
        String script = "echo once >> starts; echo before; " + WAIT + "echo after";
        until(() -> ask(job, tasks("a", 1, script, 0, 0)).output().length > 0);
        agent.close();
        release();
        startAgent();

        assertThat(runTasks(job, "a", 1, script).output()).isEqualTo("before\nafter\n");
        assertThat(read("starts")).isEqualTo("once\n");
    }

    @Test
    void tasksStopAndEndWithTheJobAndCountInItsUsage() throws IOException {
        TestJob job = list(sister());
        runTasks(job, "burn", 1, "i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done");
        long pid = startSleeper(job);

        job.suspension = 1;
        list(job);
        until(() -> server.stops.containsKey(List.of(job.id, 1)));
        assertThat(stateOf(pid)).isEqualTo('T');

        job.suspension = 0;
        list(job);
        until(() -> stateOf(pid) != 'T');

        job.goal = ListedRun.Goal.ENDING;
        RunEnd end = run(job);
        assertThat(isAlive(pid)).isFalse();
        assertThat(end.usage().cpuMillis()).isGreaterThan(20);
        assertThat(end.usage().wallMillis()).isZero();
    }

    @Test
    void endingAGroupLeavesTheJobRunning() throws IOException {
        TestJob job = list(sister());
        startSleeper(job);

        ask(job, new StreamRequest.EndTasks("7", 1, "n1", "a"));

        assertThat(runTasks(job, "a", 1, "").statuses()).containsExactly(256 + 15);
        assertThat(runTasks(job, "b", 1, "sleep 600 & echo on").output()).isEqualTo("on\n");
    }

    @Test
    void aSisterWhoseSpoolWasLostDoesNotStartAgain() {
        TestJob job = sister();
        job.part = new ListedRun.Part(true, true, "");

        assertThat(run(job).outcome()).isEqualTo(RunEnd.Outcome.LOST);
    }

    @Test
    void aFollowerGetsTheLastOfAJobsOutputBeforeItsEndIsReported() throws IOException {
        TestJob job = listAndAwaitWaiting(job("printf 'a\\nb\\nc\\n'; " + WAIT + "echo d"));
        StreamReply tail = ask(job, new StreamRequest.Peek("7", null, false, 0, 2, true));
        assertThat(tail.output()).asString(UTF_8).isEqualTo("b\nc\n");

        release();
        until(() -> record(job).contains("finished"));
        assertThat(server.ends).isEmpty();

        assertThat(ask(job, new StreamRequest.Peek("7", null, false, tail.next(), null, true))
                        .output())
                .asString(UTF_8)
                .isEqualTo("d\n");
        ask(job, new StreamRequest.Peek("7", null, false, tail.next() + 2, null, true));
        assertThat(end(job).exitStatus()).isZero();
    }

    @Test
    void aFollowerOfARequeuedJobGetsItsLastOutputAndThenARefusal() throws IOException {
        TestJob job = listAndAwaitWaiting(job("echo $PBS_RUN_VERSION; " + WAIT));
        StreamReply first = ask(job, new StreamRequest.Peek("7", null, false, 0, null, true));
        job.goal = ListedRun.Goal.REQUEUING;
        list(job);
        until(() -> record(job).contains("finished"));

        assertThat(first.output()).asString(UTF_8).isEqualTo(first.run() + "\n");
        assertThat(first.run()).isEqualTo(job.id.version());
        assertThat(server.ask(job.id, new StreamRequest.Peek("7", first.run(), false, first.next(), null, true))
                        .refusal())
                .isEqualTo("the job was requeued");
    }

    @Test
    void aFollowerIsToldWhyAJobDidNotStart() {
        TestJob job = job("true").with("umask", "9");
        run(job);

        assertThat(server.ask(job.id, new StreamRequest.Peek("7", null, false, 0, null, true))
                        .refusal())
                .isEqualTo("the job did not start: umask 9 is not an octal mode");
    }

    @Test
    void aTerminalTakesEachKeyOnceAndOnlyFromItsFirstSession() {
        TestJob job = job("").with("interactive", "True");
        job.command = List.of("sh", "-c", "read line; echo \"<$line>\" $(stty size); exit 4");
        list(job);
        StreamRequest first = new StreamRequest.WriteTerminal("7", "mine", 0, "ab".getBytes(UTF_8), 30, 100);
        until(() -> ask(job, first).next() == 2);
        ask(job, first);
        assertThat(server.ask(job.id, new StreamRequest.ReadTerminal("7", "other", 0))
                        .refusal())
                .contains("belongs to");
        ask(job, new StreamRequest.WriteTerminal("7", "mine", 2, "c\r".getBytes(UTF_8), 31, 101));

        StringBuilder screen = new StringBuilder();
        until(() -> {
            StreamReply reply = ask(job, new StreamRequest.ReadTerminal("7", "mine", screen.length()));
            screen.append(new String(reply.output(), UTF_8));
            return reply.state() == StreamReply.State.ENDED;
        });
        assertThat(screen).hasToString("abc\r\n<abc> 31 101\r\n");
        assertThat(end(job).exitStatus()).isEqualTo(4);
        assertThat(exists("out")).isFalse();
    }

    @Test
    void aJobIsConfinedToItsCpusAndMovesIfAnotherTakesThemWhileItIsSuspended() throws IOException {
        cpus = CpuSets.ofNode(0, 1, Optional.of(2));
        assumeTrue(cpus.size() == 2);
        restartAgent();
        TestJob first = list(sister());
        long pid = startSleeper(first);
        TestJob second = listAndAwaitWaiting(job("grep Cpus_allowed_list /proc/self/status > second; " + WAIT));
        assertThat(allowedCpus(pid)).isEqualTo(cpus.get(0).toString());
        assertThat(read("second")).endsWith("\t" + cpus.get(1) + "\n");

        first.suspension = 1;
        list(first);
        until(() -> server.stops.containsKey(List.of(first.id, 1)));
        TestJob third = list(job("sleep 600"));
        until(() -> server.samples.containsKey(third.id));
        release();
        end(second);
        first.suspension = 0;
        list(first);

        until(() -> allowedCpus(pid).equals(cpus.get(1).toString()));
    }

    private static String allowedCpus(long pid) throws IOException {
        return Files.readString(Path.of("/proc/" + pid + "/status"))
                .replaceFirst("(?s).*Cpus_allowed_list:\\s*(\\S+).*", "$1");
    }
}
