package org.millrace.server.hook;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Submission;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Screening;
import org.millrace.schemas.node.NodeCommand;

class PythonHooksTest extends HookRig {
    /** Runs a script's own assertions, and shows the one that fails. */
    private void holds(String assertions, Submission job) {
        python(
                "gate",
                "queuejob",
                "j = e.job\ntry:\n" + assertions.indent(4)
                        + "except Exception:\n    import traceback; e.reject(traceback.format_exc())\n");
        accepted(job);
    }

    @Test
    void valuesBehaveAsHooksExpect() {
        holds("""
                assert pbs.size("1gb") == pbs.size("1024mb") and pbs.size("2kb") > 2047 and pbs.size("1gb") != None
                assert str(pbs.size("1gb") + pbs.size("512mb")) == "1536mb" and str(pbs.size(10)) == "10b"
                assert pbs.duration("01:00:30") == 3630 and "%s" % pbs.duration("20:00") == "20:00"
                chunks = pbs.select("5:ncpus=3+ncpus=2+10:ncpus=1")
                assert repr(chunks.increment_chunks(2)) == "7:ncpus=3+3:ncpus=2+12:ncpus=1"
                assert chunks.increment_chunks("10%") == "6:ncpus=3+2:ncpus=2+11:ncpus=1"
                assert pbs.select("ncpus=1+2").increment_chunks({0: 3, 1: "50%"}) == "1:ncpus=1+3"
                assert pbs.hold_types("n") + "s" + "u" == "us" and pbs.hold_types("u") - "u" == "n"
                chunk = pbs.exec_vnode("(a:ncpus=2+b:mem=1kb)+(c:ncpus=1)").chunks[1]
                assert (chunk.vnode_name, chunk.chunk_resources["mem"]) == ("b", 1024)
                """, job());
    }

    @Test
    void aNewJobIsSeenWithTypesAndUnderOneSpelling() {
        holds(
                """
                assert (e.type, e.hook_name, e.requestor, e.requestor_host, e.alarm) == (pbs.QUEUEJOB, "gate", "alice", "head", 30)
                assert j.Job_Name == "größe" and j.Priority == 0 and j.Rerunable and j.project is None and j.queue == ""
                assert j.Resource_List["walltime"] == 5400 and j.Resource_List.mem == pbs.size("2gb")
                assert j.Resource_List["ncpus"] is None and sorted(j.Resource_List.keys()) == ["mem", "walltime"]
                assert j.Variable_List["A"] == "1,2" and "B" not in j.Variable_List
                assert not j.interactive and not hasattr(j, "colour") and not hasattr(e, "job_o")
                assert pbs.hook_config_filename is None
                """,
                job().withAttribute("job_name", "größe")
                        .withResource("walltime", "90:00")
                        .withResource("mem", "2GB")
                        .withVariable("A", "1,2"));
        assertThat(queries).as("looked up without being asked for").isEmpty();
    }

    @Test
    void theClusterCanBeRead() {
        holds("""
                s = pbs.server()
                assert s.name == "head" and s.resources_available["mem"] == pbs.size("64gb") and s.queue("none") is None
                q = s.queue(s.default_queue.name)
                assert q.queue_type == pbs.QTYPE_EXECUTION and q.resources_max["walltime"] == 7200
                assert [(x.id, x.job_state, x.queue.name) for x in q.jobs()] == [("7.head", pbs.JOB_STATE_QUEUED, "workq")]
                assert [v.state for v in s.vnodes()] == [pbs.ND_FREE, pbs.ND_DOWN | pbs.ND_OFFLINE]
                assert s.vnode("n1").resources_available["ncpus"] == 4 and s.job("8.head") is None
                """, job());
    }

    @Test
    void hooksRunInOrderAndEachSeesWhatTheLastSet() {
        python("second", "queuejob", "e.job.Account_Name += '-2'; e.job.Resource_List['walltime'] *= 2", "order=2");
        python("first", "queuejob", """
                j = e.job
                j.Account_Name = "first"
                j.queue = pbs.server().queue("workq")
                j.Resource_List["walltime"] = pbs.duration("00:20:00")
                j.Resource_List["mem"] = None
                j.Variable_List["NEW"] = ""
                del j.Variable_List["OLD"]
                """);

        Screened screened = screen(new Call.SubmitJob(
                job().withResource("mem", "1gb").withVariable("OLD", "x").withAttribute("Account_Name", "mine")));

        Submission changed = ((Call.SubmitJob) screened.call()).job();
        assertThat(changed.attributes()).isEqualTo(map("Account_Name=first-2", "queue=workq"));
        assertThat(changed.requests()).containsExactly(map("walltime=2400"));
        assertThat(changed.environment()).containsEntry("NEW", "").doesNotContainKey("OLD");
        assertThat(screened.screening().setByHooks())
                .isEqualTo(map("Account_Name=mine", "queue=", "Resource_List.walltime=", "Resource_List.mem=1gb"));
    }

    @Test
    void theLastVerdictCountsAndLaterChangesDoNot() {
        python("gate", "queuejob", "try:\n e.reject('no')\nexcept SystemExit:\n pass");
        assertThat(refusal()).isEqualTo(new Answer(PbsError.HOOK_ERROR.code(), "no", ""));

        python("gate", "queuejob", "try:\n e.accept()\nexcept:\n e.reject()");
        assertThat(refusal().text()).isEqualTo("queuejob request rejected by 'gate'");

        python("gate", "queuejob", "try:\n e.accept()\nfinally:\n e.job.Priority = 9");
        assertThat(accepted(job()).attributes()).isEmpty();
    }

    @Test
    void aCallLeavesNothingForTheNextAndCannotDisturbTheWorker() {
        python("gate", "queuejob", """
                import os, subprocess, sys
                assert not hasattr(sys, "seen") and "SEEN" not in os.environ and sys.stdin.read() == ""
                sys.seen = os.environ["SEEN"] = "yes"
                print("done"); subprocess.call(["echo", "done"])
                if os.fork() == 0:
                    e.reject("from the child")
                os.wait()
                e.job.Account_Name = str(os.getppid())
                sys.exit(3)
                """);

        assertThat(accepted(job()).attributes())
                .containsKey("Account_Name")
                .isEqualTo(accepted(job()).attributes());
    }

    @Test
    void itsConfigurationIsAFile() {
        python("gate", "queuejob", """
                import os
                assert os.environ["PBS_HOOK_CONFIG_FILE"] == pbs.hook_config_filename
                e.reject(os.path.basename(pbs.hook_config_filename) + open(pbs.hook_config_filename).read())
                """, "config=" + base64("{}"), "config_name=site.json");

        assertThat(refusal().text()).isEqualTo("site.json{}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            raise ValueError('secret')                | ''
            print 'old'                               | ''
            e.job.Resource_List['mem'] = 'much'       | ''
            pbs.reboot()                              | line 2: Millrace does not support pbs.reboot
            e.job.sandbox = 'PRIVATE'                 | line 2: Millrace does not support job.sandbox
            e.job.Resource_List['soft_walltime'] = 1  | line 2: Millrace does not support the resource soft_walltime
            pbs.server().job('7.head').Priority = 1   | line 2: Millrace does not support setting Priority of this job in a queuejob hook
            import os; os._exit(0)                    | python3 exited with status 0
            import os; os.kill(os.getpid(), 9)        | python3 exited with status 137
            while True: print('x' * 9999)             | it wrote more than 4 MB of output
            """)
    void aHookThatFailsRejectsItsRequestOnly(String script, String advice) {
        python("gate", "queuejob", script);
        assertThat(refusal())
                .isEqualTo(new Answer(
                        PbsError.HOOK_ERROR.code(),
                        "request rejected as filter hook 'gate' encountered an exception. Please inform Admin",
                        advice));

        python("gate", "queuejob", "e.job.Priority = 1");
        assertThat(accepted(job()).attributes()).containsEntry("Priority", "1");
    }

    @Test
    void theAlarmKillsAllThatTheHookStarted() throws IOException {
        Path pid = folder.resolve("pid");
        python("gate", "queuejob", """
                import subprocess, time
                subprocess.call("sleep 600 & echo $! > PID", shell=True, start_new_session=True)
                while True:
                    try: time.sleep(600)
                    except: pass
                """.replace("PID", pid.toString()), "alarm=3");

        assertThat(refusal().text())
                .isEqualTo("request rejected as filter hook 'gate' got an alarm call. Please inform Admin");
        long orphan = Long.parseLong(Files.readString(pid).strip());
        Awaitility.await()
                .until(() -> ProcessHandle.of(orphan)
                        .flatMap(process -> process.info().command())
                        .isEmpty());
    }

    @Test
    void aChangeIsShownBesideTheJobAsItIs() {
        python("gate", "modifyjob", """
                assert e.job.id == "7.head" and e.job.Hold_Types is None and e.job_o.Hold_Types == "u"
                e.job.Resource_List["cput"] = e.job.Resource_List["walltime"] - e.job_o.Resource_List["walltime"]
                """);

        assertThat(screen(new Call.AlterJob("7.head", map("resource_list.walltime=3700")))
                        .call())
                .isEqualTo(new Call.AlterJob("7.head", map("Resource_List.walltime=3700", "Resource_List.cput=100")));
    }

    @Test
    void hooksAreNotRunForSomebodyElsesJob() {
        python("gate", "modifyjob", "e.reject(str(e.job_o.Variable_List))");
        Identity bob = new Identity("bob", "head", List.of("staff"));

        Screened screened =
                new RequestHooks(chain, cluster(), bob).screen(new Call.AlterJob("7.head", map("Priority=1")));

        assertThat(screened.screening()).isEqualTo(Screening.refusing(PbsError.UNAUTHORIZED.exception()));
    }

    @Test
    void aMoveCanBeSentElsewhere() {
        objects.add(new ConfigObject(ObjectKind.QUEUE, "small", 9, map()));
        python("gate", "movejob", "e.job.queue = e.src_queue.name + '-' + e.job.queue.name");

        assertThat(screen(new Call.MoveJob("7.head", "small@head")).call())
                .isEqualTo(new Call.MoveJob("7.head", "workq-small"));
    }

    @Test
    void aRunjobHookMayHoldAJobOnlyIfItRejects() {
        HookCall call = new HookCall(HookEvent.RUNJOB, "Scheduler", "head", map(), Map.of("job_id", "7.head"));
        python(
                "gate",
                "runjob",
                "e.job.Hold_Types = pbs.hold_types('s'); pbs.server().vnode('n1').state = pbs.ND_OFFLINE; e.reject('x')");
        Verdict rejected = chain.run(call, cluster());
        assertThat(rejected.job().asTexts()).isEqualTo(map("Hold_Types=s"));
        assertThat(rejected.vnodeCommands())
                .containsExactly(new NodeCommand.ManageNode(Verb.SET, "n1", List.of(Setting.set("state", "offline"))));

        python("gate", "runjob", "e.job.Hold_Types = 's'");
        assertThat(chain.run(call, cluster()).rejection())
                .hasMessageEndingWith("cannot modify Hold_Types after runjob request has been accepted.");
    }
}
