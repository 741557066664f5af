package org.millrace.server.hook;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import java.util.SortedMap;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.job.JobId;
import org.millrace.schemas.provision.CallResult;
import org.millrace.schemas.provision.ChangeTicket;
import org.millrace.schemas.provision.Provision;

/** What real {@code provision} hooks are told, and what is made of each way in which they end. */
class ProvisionCallTest extends HookRig {
    private CallResult resultOf(ConfigObject hook, String... target) {
        Provision.Call call = new Provision.Call(hook.name(), map("ioe=flat"), "first", Instant.EPOCH, 0);
        SortedMap<String, String> wanted = map(target);
        wanted.putAll(call.values());
        Provision provision = new Provision(
                "n1", new ChangeTicket("p", 1), JobId.of(7), wanted, Provision.Stage.CALLING, 1, call, false);
        return new ProvisionCall(chain, cluster()).run(hook, provision, map("eoe=low"), "head");
    }

    private CallResult ofPython(String script, String... settings) {
        return resultOf(python("prov", "provision", script, settings));
    }

    private static String shown(CallResult result) {
        return (result.kind() + " " + result.message()).strip();
    }

    @Test
    void theEventNamesTheVnodeAndWhatItHasAndIsToHave() {
        ConfigObject hook = python("prov", "provision", """
                assert e.type == pbs.PROVISION and pbs.server().vnode(e.vnode).current_aoe is None
                e.refuse(f"{e.vnode} {e.aoe} {e.provision} {e.target} {e.current}")
                """);

        assertThat(resultOf(hook, "aoe=rhel").message())
                .isEqualTo("n1 rhel {'ioe': 'flat'} {'aoe': 'rhel', 'ioe': 'flat'} {'eoe': 'low'}");
        assertThat(resultOf(hook).message()).startsWith("n1 None ");
    }

    @Test
    void eachVerdictOfAPythonHookHasItsResult() {
        Map.of(
                        "e.accept(1)", "DONE",
                        "e.accept(0)", "DONE_AFTER_REBOOT",
                        "e.accept()", "DONE_AFTER_REBOOT",
                        "e.reject('no\\npower')", "FAILED rejected the change: no power",
                        "e.refuse('no such mix')", "REFUSED no such mix",
                        "e.accept(2)", "FAILED raised an exception, which the server's log shows.",
                        "1 / 0", "FAILED raised an exception, which the server's log shows.",
                        "e.report('mem', 1); e.accept(1)",
                                "FAILED failed: it reports mem, which is not a provisioning resource")
                .forEach((script, result) ->
                        assertThat(shown(ofPython(script))).as(script).isEqualTo(result));
        assertThat(ofPython("e.report('ioe', 'cache'); e.accept(1)").report()).isEqualTo(map("ioe=cache"));
    }

    @Test
    void eachReplyOfAProgramHasItsResult() {
        Map.of(
                        "{\"accept\": true, \"reboot\": false}", "DONE",
                        "{\"accept\": true}", "DONE_AFTER_REBOOT",
                        "{\"accept\": false}", "FAILED rejected the change: no reason given",
                        "{\"accept\": false, \"refused\": true, \"message\": \"odd\"}", "REFUSED odd",
                        "{\"accept\": true, \"refused\": true}", "FAILED failed: its reply both accepts and refuses",
                        "{\"accept\": true, \"job\": {\"project\": \"x\"}}",
                                "FAILED failed: a provision hook cannot set attributes")
                .forEach((reply, result) -> assertThat(shown(resultOf(shell("echo '" + reply + "'"))))
                        .as(reply)
                        .isEqualTo(result));
        assertThat(resultOf(shell("echo '{\"accept\": true, \"report\": {\"ioe\": \"cache\"}}'"))
                        .report())
                .isEqualTo(map("ioe=cache"));
    }

    @Test
    void aHookThatHangsCrashesOrFloodsFails() {
        assertThat(shown(resultOf(shell("sleep 60", "alarm=1"))))
                .isEqualTo("FAILED failed: it was stopped after 1 seconds");
        assertThat(shown(resultOf(shell("kill -9 $$")))).isEqualTo("FAILED failed: it exited with status 137");
        assertThat(shown(resultOf(shell("head -c 5000000 /dev/zero; sleep 60"))))
                .isEqualTo("FAILED failed: it wrote more than 4 MB of output");
    }

    @Test
    void onlyAProvisionHookMayAskForAReboot() {
        shell("echo '{\"accept\": true, \"reboot\": true}'");

        assertThat(refusal().advice()).contains("only for provision events");
    }
}
