package org.millrace.server.hook;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.ifl.ClusterHome;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;
import org.millrace.schemas.run.HookRunner.Result;
import org.millrace.schemas.run.HookRunner.Verdict;

class NodeHookRunnerTest extends HookRig {
    private Result run(HookEvent event, String script, String... settings) {
        return run(event, python("check", event.word(), script, settings));
    }

    private Result runShell(String script) {
        ConfigObject hook = shell(script);
        hook.attributes().put("event", "execjob_begin");
        return run(HookEvent.EXECJOB_BEGIN, hook);
    }

    private Result run(HookEvent event, ConfigObject hook) {
        Map<String, Object> details =
                new TreeMap<>(Map.of("host", "n1", "vnode_list", Map.of("n1", map("state=free"))));
        if (event.word().startsWith("execjob")) {
            details.putAll(Map.of("job_id", "7.head", "job", map("euser=alice"), "first_host", true));
        }
        if (event == HookEvent.EXECJOB_LAUNCH) {
            details.putAll(Map.of("progname", "/bin/sh", "argv", List.of("sh", "job"), "env", map("A=1", "B=2")));
        }
        try (NodeHookRunner runner = new NodeHookRunner("n1", folder.resolve("node"), new ClusterHome(folder))) {
            return runner.run(hook, event, details, NodeHookDesks.hooksIn(new Config(objects)), cluster()::answer);
        }
    }

    @Test
    void aHookReadsItsConfigAndChangesItsVnodesEvenIfItRejects() {
        Result result = run(HookEvent.EXECHOST_STARTUP, """
                vnode = e.vnode_list[pbs.get_local_nodename()]
                vnode.state = pbs.ND_OFFLINE
                vnode.resources_available["mem"] = pbs.size(open(pbs.hook_config_filename).read())
                e.reject("unwell")
                """, "config=" + base64("2gb"));

        assertThat(result.verdict()).isEqualTo(Verdict.REJECTED);
        assertThat(result.message()).isEqualTo("rejected by exechost_startup hook 'check': unwell");
        assertThat(result.vnodes()).isEqualTo(Map.of("n1", map("state=offline", "resources_available.mem=2gb")));
    }

    @Test
    void aPeriodicHookSeesItsHostsJobs() {
        assertThat(run(HookEvent.EXECHOST_PERIODIC, "e.reject(e.job_list['7.head'].euser)")
                        .message())
                .endsWith(": alice");
    }

    @Test
    void aLaunchHookChangesTheProgramAndItsVariables() {
        Result result = run(HookEvent.EXECJOB_LAUNCH, """
                e.progname = "/usr/bin/nice"
                e.argv.insert(0, "nice")
                e.env["C"] = 3
                del e.env["A"]
                """);

        assertThat(result.program()).isEqualTo("/usr/bin/nice");
        assertThat(result.arguments()).containsExactly("nice", "sh", "job");
        assertThat(result.variables()).isEqualTo(Map.of("A", Optional.empty(), "C", Optional.of("3")));
    }

    @Test
    void askingForARerunRejectsTheStart() {
        assertThat(run(HookEvent.EXECJOB_PROLOGUE, "e.job.rerun(); e.accept()").verdict())
                .isEqualTo(Verdict.REJECTED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            EXECJOB_BEGIN     | e.job.delete()                                   | job.delete
            EXECJOB_BEGIN     | e.vnode_list_fail                                | vnode_list_fail
            EXECJOB_EPILOGUE  | e.job.resources_used["cput"] = 5                 | setting resources_used.cput
            EXECJOB_END       | e.job.rerun()                                    | job.rerun in an execjob_end hook
            EXECHOST_STARTUP  | e.vnode_list["n1[0]"] = e.vnode_list["n1"]       | creating a vnode
            EXECHOST_PERIODIC | pbs.server().vnode("n2").comment = "mine"        | setting comment of this node
            EXECHOST_PERIODIC | pbs.reboot()                                     | pbs.reboot
            """)
    void whatMillraceLacksIsToldByNameAndLine(HookEvent event, String script, String name) {
        Result result = run(event, script);

        assertThat(result.verdict()).isEqualTo(Verdict.FAILED);
        assertThat(result.message()).contains("line 2: Millrace does not support " + name);
    }

    @Test
    void nothingThatAFailedHookSetCounts() {
        Result result = run(
                HookEvent.EXECJOB_BEGIN, "e.vnode_list['n1'].comment = 'x'\nimport time; time.sleep(60)", "alarm=1");

        assertThat(result.message()).startsWith("execjob_begin hook 'check' got an alarm call");
        assertThat(result.vnodes()).isEmpty();
    }

    @Test
    void anyProgramMayChangeItsOwnVnodesAndNoOthers() {
        String reply = "echo '{\"accept\": true, \"vnodes\": {\"%s\": {\"state\": \"offline\"}}}'";

        assertThat(runShell(reply.formatted("n1")).vnodes()).isEqualTo(Map.of("n1", map("state=offline")));
        assertThat(runShell(reply.formatted("n2")).message()).endsWith("it cannot modify vnode n2 of another host");
    }
}
