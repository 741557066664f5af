package org.millrace.tools.pbs.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.status.FakeCluster;
import org.millrace.tools.pbs.status.FakeCluster.Result;

class ControlCommandsTest {
    private final FakeCluster cluster = new FakeCluster();

    static Stream<Arguments> commandLines() {
        return Stream.of(
                arguments("qdel 7\n", new Call.DeleteJob("7", false, false)),
                arguments("qdel -x -Wforce 7[2-3].head", new Call.DeleteJob("7[2-3].head", true, true)),
                arguments("qhold 7", new Call.HoldJob("7", "u")),
                arguments("qrls -h so 7", new Call.ReleaseJob("7", "so")),
                arguments("qmove short@head 7", new Call.MoveJob("7", "short@head")),
                arguments("qorder 7 8", new Call.OrderJobs("7", "8")),
                arguments("qsig 7", new Call.SignalJob("7", "SIGTERM")),
                arguments("qrerun -W force 7", new Call.RerunJob("7", true)),
                arguments("qrun -a 7", new Call.RunJob("7", null)),
                arguments("qrun -H n1+n2 7", new Call.RunJob("7", "(n1)+(n2)")),
                arguments("qmsg hello 7", new Call.MessageJob("7", false, true, "hello")),
                arguments("qmsg -O hello 7", new Call.MessageJob("7", true, false, "hello")),
                arguments("pbs_release_nodes -j 7 n2", new Call.ReleaseNodes("7", List.of("n2"))),
                arguments("pbs_release_nodes -a -j 7", new Call.ReleaseNodes("7", List.of())),
                arguments("pbs_release_nodes -j 7 -k select=2", new Call.KeepNodes("7", "select=2")),
                arguments("qterm", new Call.Terminate(false, false)),
                arguments("qterm -t immediate head", new Call.Terminate(true, true)),
                arguments(
                        "qstop short@head",
                        new Call.Manage(
                                Verb.SET, ObjectKind.QUEUE, "short", List.of(Setting.set("started", "False")))));
    }

    @ParameterizedTest
    @MethodSource("commandLines")
    void eachCommandMakesItsCall(String line, Call call) {
        assertThat(run(line)).isEqualTo(new Result(0, "", ""));
        assertThat(cluster.calls).containsExactly(call);
    }

    @ParameterizedTest
    @CsvSource({"suppress_email=2, 1", "suppress_email=0, 0", "suppress_email=-1, 3", "nomail, 3"})
    void qdelLimitsItsMail(String option, int silent) {
        run("qdel -W " + option + " 7 8 9");

        assertThat(cluster.calls)
                .hasSize(3)
                .filteredOn(call -> ((Call.DeleteJob) call).noMail())
                .hasSize(silent);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "qdel",
                "qdel -W soon 7",
                "qhold -h x 7",
                "qrls -h nu 7",
                "qmove short",
                "qmove a/b 7",
                "qorder 7",
                "qmsg 7",
                "qrun -H - 7",
                "qrerun -W now 7",
                "qenable",
                "qdisable ",
                "qterm -t delay",
                "pbs_release_nodes -a",
                "pbs_release_nodes -j 7",
                "pbs_release_nodes -j 7 -a -k 1",
                "pbs_release_nodes -j 7 -k 1 n2",
                "pbs_release_nodes -j 7 -a n2"
            })
    void aMistakeShowsUsageAndChangesNothing(String line) {
        Result result = run(line);

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("usage:");
        assertThat(cluster.calls).isEmpty();
    }

    @Test
    void qrunWaitsForTheLaunchUnlessToldNotTo() {
        Attribute running = new Attribute("substate", "42", ValueType.LONG);
        Status starting = new Status("7.head", List.of(running));
        Status launched = new Status("7.head", List.of(running, new Attribute("session_id", "900", ValueType.LONG)));
        cluster.awaited.addAll(List.of(starting, starting, launched, launched));

        run("qrun -a 7");
        assertThat(cluster.awaited).hasSize(4);

        run("qrun 7");
        assertThat(cluster.awaited).hasSize(1);
    }

    @Test
    void qtermStopsTheSchedulersOrNothing() {
        cluster.with(ObjectKind.SCHED, "default", "owning_server_info=head:15001");
        assertThat(run("qterm -s").status()).isZero();

        cluster.with(ObjectKind.SCHED, "gpus", "owning_server_info=head:0");
        Result refused = run("qterm -s");

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("-s", "pbs_sched", "gpus");
        assertThat(cluster.calls).hasSize(1);
    }

    @Test
    void failuresComeInArgumentOrderAndStopNothing() {
        cluster.refusals = call -> Optional.of((Call.DeleteJob) call)
                .filter(delete -> delete.job().startsWith("9"))
                .map(delete -> PbsError.UNKNOWN_JOB.exception());

        assertThat(run("qdel 98 not/a/job 7 99.head 8")).isEqualTo(new Result(153, "", """
                qdel: Unknown Job Id 98.head
                qdel: illegally formed job identifier: not/a/job
                qdel: Unknown Job Id 99.head
                """));
        assertThat(cluster.calls).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({
        "qsig 7, 159, qsig: Unauthorized Request 7.head",
        "qrun 7, 2, qrun: Unauthorized Request 7.head",
        "qorder 7 8, 159, qorder: Unauthorized Request 7.head or 8.head",
        "qenable short, 2, qenable: Unauthorized Request short"
    })
    void refusalsHavePbsWordsAndStatus(String line, int status, String message) {
        cluster.refusals = call -> Optional.of(PbsError.UNAUTHORIZED.exception());

        assertThat(run(line)).isEqualTo(new Result(status, "", message + "\n"));
    }

    @Test
    void anOutageIsReportedOnceAndStopsTheSending() {
        cluster.refusals = call -> Optional.of(FakeCluster.outage());

        assertThat(run("qdel" + " 7".repeat(1000)))
                .isEqualTo(new Result(1, "", "qdel: cannot connect to server head (errno=15010)\n"));
        assertThat(cluster.calls).hasSize(Pipeline.MOST_IN_FLIGHT);
    }

    @Test
    void aServerAloneMeansEveryQueue() {
        cluster.with(ObjectKind.QUEUE, "workq").with(ObjectKind.QUEUE, "short");

        run("qenable @head");

        assertThat(cluster.calls).map(call -> ((Call.Manage) call).name()).containsExactly("workq", "short");
    }

    private Result run(String line) {
        String[] words = line.split(" ", -1);
        return cluster.run(words[0], Arrays.copyOfRange(words, 1, words.length));
    }
}
