package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.commands.job.shown.RunListing;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.suspension.SuspensionCommand;

/** A job on n1, n2 and n3, whose tasks have spread to n2. */
class SeveralHostsTest extends JobScenario {
    private JobId job;
    private RunId run;

    @BeforeEach
    void spread() {
        job = start(qsub("-l select=1:ncpus=1:mem=1gb+2:ncpus=1:mem=2gb", "-l walltime=60"));
        run = listed(job).id();
        tell(job, new JobCommand.JoinHosts(run, List.of("n2", "elsewhere")));
        tell(job, new JobCommand.ConfirmHost("n2", run));
    }

    private Map<String, ListedRun> lists() {
        return RunListing.byHost(job(job), config());
    }

    private void end(String host, RunEnd.Outcome outcome, int status, String note) {
        Usage usage = new Usage(0, 0, 1000, 4096, 0);
        tell(job, new JobCommand.EndRun(host, new RunEnd(run, outcome, status, shards.now, usage, true, note)));
    }

    private void stop(String host) {
        shards.post(job.number(), new SuspensionCommand.ConfirmStop(host, run, 1, new Usage(0, 0, 500, 0, 0)));
        shards.settle();
    }

    private void askToSuspend() {
        shards.post(ROOT, Address.job(job.number()), new JobCommand.Signal(ref(job), "suspend"));
        shards.settle();
    }

    @Test
    void onlyTheJobsOwnHostsJoinAndEachHasItsOwnLimits() {
        assertThat(lists()).containsOnlyKeys("n1", "n2");
        assertThat(lists().get("n2").part()).isEqualTo(new ListedRun.Part(true, true, ""));
        assertThat(lists().get("n2").limits()).isEqualTo(Map.of("mem", 2L << 30));
        assertThat(lists().get("n1").isReady()).isFalse();

        tell(job, new JobCommand.JoinHosts(run, List.of()));
        tell(job, new JobCommand.ConfirmHost("n3", run));
        assertThat(lists().get("n1").isReady()).isTrue();
    }

    @Test
    void theAllocationIsKeptUntilEveryHostHasEndedAndTheirUsageIsSummed() {
        end("n3", RunEnd.Outcome.EXITED, 9, "");
        end("n1", RunEnd.Outcome.EXITED, 3, "");
        end("n1", RunEnd.Outcome.EXITED, 3, "");
        tell(job, new JobCommand.JoinHosts(run, List.of("n3")));
        assertThat(shards.ledger.allocated).hasSize(1);
        assertThat(lists()).containsOnlyKeys("n1", "n2");
        assertThat(lists().get("n2").goal()).isEqualTo(ListedRun.Goal.ENDING);

        end("n2", RunEnd.Outcome.EXITED, 271, "");
        assertThat(shards.ledger.allocated).isEmpty();
        assertThat(exitStatus(job)).isEqualTo(3);
        assertThat(job(job).end().orElseThrow().usage()).isEqualTo(new Usage(0, 0, 2000, 8192, 0));
    }

    @Test
    void aDeletedJobEndsWithItsScriptsStatusWhicheverHostIsFirst() {
        ask(ALICE, delete(ref(job)));
        end("n2", RunEnd.Outcome.EXITED, 271, "");
        assertThat(phase(job)).isEqualTo(Phase.EXITING);
        end("n1", RunEnd.Outcome.EXITED, 7, "");
        assertThat(exitStatus(job)).isEqualTo(7);
    }

    @Test
    void aSuspensionIsConfirmedOnlyByEveryHost() {
        askToSuspend();
        stop("n1");
        stop("n1");
        stop("n3");
        tell(job, new JobCommand.JoinHosts(run, List.of("n3")));
        assertThat(phase(job)).isEqualTo(Phase.RUNNING);
        assertThat(lists()).containsOnlyKeys("n1", "n2");
        assertThat(lists().get("n1").stop()).isEqualTo(new ListedRun.Stop(1, true));
        assertThat(lists().get("n2").stop()).isEqualTo(new ListedRun.Stop(1, false));

        stop("n2");
        assertThat(phase(job)).isEqualTo(Phase.SUSPENDED);
    }

    @Test
    void aSuspensionThatOneHostMissesIsGivenUpOnAll() {
        askToSuspend();
        stop("n1");
        pass(Duration.ofSeconds(31));
        assertThat(phase(job)).isEqualTo(Phase.RUNNING);
        assertThat(lists().values()).extracting(ListedRun::stop).containsOnlyNulls();
    }

    @Test
    void aLimitPassedOnASisterEndsTheJob() {
        end("n2", RunEnd.Outcome.EXITED, -27, "job killed: mem 3gb exceeded limit 2gb");
        assertThat(listed(job).goal()).isEqualTo(ListedRun.Goal.ENDING);
        assertThat(listed(job).farewell()).isEqualTo("job killed: mem 3gb exceeded limit 2gb on n2");

        end("n1", RunEnd.Outcome.EXITED, 271, "");
        assertThat(exitStatus(job)).isEqualTo(-27);
        assertThat(comment(job)).contains("exceeded limit 2gb on n2");
    }

    @Test
    void aSisterThatCannotJoinLeavesTheScriptRunning() {
        tell(job, new JobCommand.JoinHosts(run, List.of("n3")));
        end("n3", RunEnd.Outcome.NOT_STARTED, -3, "no such user");
        assertThat(listed(job).goal()).isEqualTo(ListedRun.Goal.RUNNING);
        assertThat(listed(job).part()).isEqualTo(new ListedRun.Part(false, false, "n3: no such user"));
    }

    @Test
    void afterANodeFailsTheJobIsRequeuedOnceTheOtherHostsHaveEnded() {
        tell(job, failure(job, "n1"));
        assertThat(lists().get("n2").goal()).isEqualTo(ListedRun.Goal.REQUEUING);
        assertThat(shards.ledger.allocated).hasSize(1);

        end("n2", RunEnd.Outcome.EXITED, 271, "");
        assertThat(phase(job)).isEqualTo(Phase.QUEUED);
        assertThat(comment(job)).contains("node n1 is down");
    }

    @Test
    void aSisterThatFailsAfterTheScriptHasEndedDoesNotRunItAgain() {
        end("n1", RunEnd.Outcome.EXITED, 0, "");
        tell(job, failure(job, "n2"));
        assertThat(phase(job)).isEqualTo(Phase.FINISHED);
    }

    @Test
    void aReleasedHostKillsItsTasksAtOnceAndIsNotWaitedFor() {
        ask(ALICE, new JobCommand.ReleaseNodes(ref(job), List.of("n2")));
        assertThat(lists().get("n2").goal()).isEqualTo(ListedRun.Goal.ENDING);
        assertThat(lists().get("n2").killDelaySeconds()).isZero();

        end("n1", RunEnd.Outcome.EXITED, 0, "");
        assertThat(phase(job)).isEqualTo(Phase.FINISHED);
    }

    @Test
    void theEndOfAReleasedHostIsNotTheJobs() {
        ask(ALICE, new JobCommand.ReleaseNodes(ref(job), List.of("n2")));
        end("n2", RunEnd.Outcome.EXITED, 271, "");
        assertThat(listed(job).goal()).isEqualTo(ListedRun.Goal.RUNNING);
    }
}
