package org.millrace.tools.pbs.qmgr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.model.config.ObjectKind.HOOK;
import static org.millrace.model.config.ObjectKind.NODE;
import static org.millrace.model.config.ObjectKind.QUEUE;
import static org.millrace.model.config.ObjectKind.RESOURCE;
import static org.millrace.model.config.ObjectKind.SERVER;

import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.Marks;
import org.millrace.model.error.PbsError;
import org.millrace.tools.pbs.FakeCaller;
import org.millrace.tools.pbs.status.FakeCluster;
import org.millrace.tools.pbs.status.FakeCluster.Result;

class QmgrTest {
    private static final String SCRIPT = "import pbs\n\npbs.event().accept()\n".repeat(4);
    private static final String ENCODED = Base64.getEncoder().encodeToString(SCRIPT.getBytes(UTF_8));

    private final FakeCluster cluster = new FakeCluster()
            .with(
                    SERVER,
                    "head",
                    "server_state=Active",
                    "server_host=head.example.org",
                    "max_run=[u:a=1],[u:b=2]",
                    "comment=Welcome to head")
            .with(RESOURCE, "widgets", "type=long", "flag=hn")
            .with(QUEUE, "router", "queue_type=Route", "total_jobs=0", "route_destinations=workq,far")
            .with(QUEUE, "workq", "queue_type=Execution", "Priority=5")
            .with(NODE, "n1[0]", "Mom=n1", "state=offline,job-busy", "jobs=7.head/0", "owning_server_info=head:1")
            .with(
                    HOOK,
                    "gate",
                    "event=queuejob",
                    "script=" + ENCODED,
                    "script_type=python",
                    "config=e30=",
                    "config_name=gate.json");

    @Test
    void listsAnObjectOrSomeOfItsAttributes() {
        assertThat(command("list server max_run").out())
                .isEqualTo("Server head\n    max_run = [u:a=1]\n    max_run = [u:b=2]\n\n");
        assertThat(command("l q workq priority").out()).isEqualTo("Queue workq\n    Priority = 5\n\n");
        assertThat(command("list server head")).isEqualTo(command("list server"));
        assertThat(command("list queue @default")).isEqualTo(command("list queue router,workq"));
        assertThat(command("list hook").out()).isEqualTo("Hook gate\n    event = queuejob\n\n");
    }

    @Test
    void printsInAnOrderThatLoads() {
        assertThat(command("print server; print node @default").out().lines().filter(line -> !line.startsWith("#")))
                .containsExactly(
                        "create resource widgets",
                        "set resource widgets type = long",
                        "set resource widgets flag = hn",
                        "create queue workq",
                        "set queue workq queue_type = Execution",
                        "set queue workq Priority = 5",
                        "create queue router",
                        "set queue router queue_type = Route",
                        "set queue router route_destinations = workq",
                        "set queue router route_destinations += far",
                        "set server max_run = \"[u:a=1]\"",
                        "set server max_run += \"[u:b=2]\"",
                        "set server comment = \"Welcome to head\"",
                        "create node n1[0] Mom=n1",
                        "set node n1[0] state = offline");
    }

    @Test
    void whatIsPrintedLoadsThoughSomeObjectsExist() {
        String printed =
                command("print hook; print server; print node @default").out();
        cluster.refusals = call -> Optional.of((Call.Manage) call)
                .filter(manage ->
                        manage.verb() == Verb.CREATE && Set.of("workq", "n1[0]").contains(manage.name()))
                .map(manage -> (manage.kind() == NODE ? PbsError.NODE_EXISTS : PbsError.QUEUE_EXISTS).exception());

        assertThat(script(printed, "-a")).isEqualTo(new Result(0, "", ""));
        assertThat(cluster.calls)
                .contains(
                        set(HOOK, "gate", Setting.set("script", ENCODED), Setting.set("script_type", "python")),
                        set(HOOK, "gate", Setting.set("config", "e30=")),
                        set(HOOK, "gate", Setting.set("config_name", "gate.json")),
                        set(SERVER, "", new Setting("max_run", Setting.Operation.ADD, "[u:b=2]")))
                .endsWith(set(NODE, "n1[0]", Setting.set("state", "offline")));
        assertThat(command("create queue workq").status()).isEqualTo(177);
    }

    @Test
    void activeObjectsStandInForNames() {
        assertThat(command("set queue priority=1").err()).startsWith("qmgr: No Active Queues, nothing done.\n");
        assertThat(command("active queue workq,router; set queue priority=1; list queue priority")
                        .out())
                .isEqualTo("Queue workq\n    Priority = 5\n\nQueue router\n\n");
        assertThat(cluster.calls)
                .containsExactly(
                        set(QUEUE, "workq", Setting.set("priority", "1")),
                        set(QUEUE, "router", Setting.set("priority", "1")));
    }

    @Test
    void aScriptsErrorsNameTheLineAndTheNearestName() {
        cluster.refusals = call -> Optional.of(call)
                .filter(manage -> ((Call.Manage) manage).name().equals("wrokq"))
                .map(manage -> PbsError.UNKNOWN_QUEUE.exception());

        assertThat(script("# first\ncraete queue a\n\nset queue wrokq \\\npriority=1\nset server comment=x\n"))
                .isEqualTo(new Result(170, "", """
                        qmgr: Illegal operation: craete
                        qmgr: line 2: craete queue a
                        qmgr: did you mean create?
                        qmgr obj=wrokq svr=default: Unknown queue
                        qmgr: Error (15018) returned from server
                        qmgr: line 4: set queue wrokq priority=1
                        qmgr: did you mean workq?
                        """));
        assertThat(cluster.calls).endsWith(set(SERVER, "", Setting.set("comment", "x")));
    }

    @Test
    void aMarkStaysUnderItsFault() {
        String marked = Marks.under("1||2", 1, "no alternatives");
        cluster.refusals = call -> Optional.of(PbsError.BAD_VALUE.exception().advising(marked));

        assertThat(script("set server resources_default.select=\"1||2\"\n").err())
                .endsWith("qmgr: no alternatives\nqmgr:   1||2\nqmgr:    ^\n");
    }

    @ParameterizedTest
    @CsvSource({
        "frobnicate server, 1, qmgr: Illegal operation: frobnicate",
        "set gadget x=1, 2, qmgr: Illegal object type: gadget.",
        "list queue nowhere, 1, qmgr obj=nowhere svr=default: Unknown queue",
        "set server max_run=[x:alice=1], 4, is not a limit",
        "list hook none, 1, qmgr obj=none svr=default: hook not found",
        "list server commnt, 154, did you mean comment?",
        "set queue workq@elsewhere priority=1, 1, cannot connect to server elsewhere",
        "active node n9, 1, Node does not exist: n9.",
        "import hook gate application/x-python default gone.py, 1, gone.py - No such file or directory",
        "export hook gate application/x-executable default, 1, has no application/x-executable"
    })
    void mistakesHavePbsStatus(String directive, int status, String complaint) {
        Result result = command(directive);

        assertThat(result.status()).isEqualTo(status);
        assertThat(result.err()).contains(complaint);
        assertThat(cluster.calls).isEmpty();
    }

    @Test
    void optionsAbortEchoCheckAndSilence() {
        String directives = "nonsense\nset server comment=x\n";

        assertThat(script(directives, "-az")).isEqualTo(new Result(1, "", ""));
        assertThat(script(directives, "-nez")).isEqualTo(new Result(1, directives, ""));
        assertThat(script("set queue a prority=1", "-n").err()).contains("line 1", "did you mean Priority?");
        assertThat(cluster.calls).isEmpty();
    }

    @Test
    void anOutageEndsAScriptAndSaysWhere() {
        cluster.refusals = call -> Optional.of(FakeCluster.outage());

        assertThat(script("\ndelete queue a\ndelete queue b\n")).isEqualTo(new Result(3, "", """
                qmgr: cannot connect to server head (errno=15010)
                qmgr: stopped at line 2: delete queue a
                """));
    }

    @Test
    void importsAndExportsHookFiles() {
        FakeCaller caller = new FakeCaller("-c", """
                import hook gate application/x-config default etc/site.json
                import hook gate application/x-executable default -
                export hook gate application/x-python default
                export hook gate application/x-config default copy.json""");
        caller.files.put("etc/site.json", "{}".getBytes(UTF_8));
        caller.input = SCRIPT.getBytes(UTF_8);

        assertThat(cluster.run("qmgr", caller)).isEqualTo(new Result(0, SCRIPT, ""));
        assertThat(caller.files.get("copy.json")).asString(UTF_8).isEqualTo("{}");
        assertThat(cluster.calls)
                .containsExactly(
                        set(HOOK, "gate", Setting.set("config", "e30="), Setting.set("config_name", "site.json")),
                        set(HOOK, "gate", Setting.set("script", ENCODED), Setting.set("script_type", "executable")));
    }

    @Test
    void refusesAHookFileThatIsTooLarge() {
        assertThat(script("import hook gate application/x-python default -\n" + "#".repeat(1 << 20))
                        .err())
                .contains("is at most 192 KB");
        assertThat(cluster.calls).isEmpty();
    }

    @Test
    void aPersonTypesUntilQuit() {
        FakeCaller caller = new FakeCaller();
        caller.terminal = true;
        caller.typedLines.addAll(List.of("oops", "help queue", "delete queue \\", "a", "exit", "delete queue b"));

        Result result = cluster.run("qmgr", caller);

        assertThat(result.status()).isZero();
        assertThat(result.out()).contains("resources_max.RESOURCE");
        assertThat(cluster.calls).containsExactly(new Call.Manage(Verb.DELETE, QUEUE, "a", List.of()));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "pr|print",
                "list server; s q|queue",
                "set queue router,w|router,workq",
                "set server default_que|default_queue",
                "set node n1 resources_available.wi|resources_available.widgets",
                "import hook gate application/x-p|application/x-python"
            })
    void completesTheLastWord(String line, String completion) {
        assertThat(new Completions(new Ifl(cluster, "test")).of(line)).containsExactly(completion);
    }

    private Result command(String directives) {
        return cluster.run("qmgr", "-c", directives);
    }

    private Result script(String input, String... options) {
        FakeCaller caller = new FakeCaller(options);
        caller.input = input.getBytes(UTF_8);
        return cluster.run("qmgr", caller);
    }

    private static Call set(ObjectKind kind, String name, Setting... settings) {
        return new Call.Manage(Verb.SET, kind, name, List.of(settings));
    }
}
