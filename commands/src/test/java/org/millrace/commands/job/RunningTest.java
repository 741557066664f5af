package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.Notice;
import org.millrace.schemas.run.RunEnd.Outcome;

class RunningTest extends JobScenario {
    @Test
    void anOrdinaryJobTakesThreeEventsAndLeavesAStub() {
        assertThat(ask(ALICE, submission(ALICE))).isEqualTo("0.head");
        JobId job = start(JobId.of(0));
        assertThat(comment(job)).isEqualTo("Job run at Tue Jan 01 at 00:00 on (n1:ncpus=1)");

        exit(job, 0);
        pass(Duration.ofSeconds(1));

        assertThat(eventsOf(job)).containsExactly("Created", "Started", "Finished");
        assertThat(phase(job)).isEqualTo(Phase.FINISHED);
        assertThat(comment(job)).endsWith("(n1:ncpus=1) and finished");
        assertThat(shards.jobRows()).hasExactlyElementsOfTypes(JobRow.Due.class, JobRow.Stub.class);
    }

    @Test
    void aBrokenLimitIsInTheComment() {
        JobId job = start(qsub());
        tell(job, report(job, Outcome.EXITED, -29, "walltime 3 exceeded limit 2"));

        assertThat(phase(job)).isEqualTo(Phase.FAILED);
        assertThat(exitStatus(job)).isEqualTo(-29);
        assertThat(comment(job)).endsWith("and failed: walltime 3 exceeded limit 2");
    }

    @Test
    void aStartThatCrossesAChangeIsRefused() {
        JobId job = qsub();
        JobCommand.Start stale = shards.ledger.propose(job.number(), 1);
        ask(ALICE, alter(job, "Resource_List.ncpus=2"));

        tell(job, stale);

        assertThat(phase(job)).isEqualTo(Phase.QUEUED);
        assertThat(shards.ledger.allocated).isEmpty();
        assertThat(shards.ledger.offered(job)).isOne();
    }

    @Test
    void surplusAllocationsAreGivenBack() {
        JobId job = qsub();
        tell(job, shards.ledger.start(shards.ledger.offers.remove(job.number()).candidate(), 3, false));

        assertThat(phase(job)).isEqualTo(Phase.RUNNING);
        assertThat(shards.ledger.allocated).hasSize(1);
    }

    @Test
    void staleRepeatedAndForeignReportsChangeNothing() {
        JobId job = start(qsub());
        JobCommand.EndRun first = report(job, Outcome.EXITED, 0, "");
        tell(job, new JobCommand.EndRun("n2", first.end()));
        assertThat(phase(job)).isEqualTo(Phase.RUNNING);

        ask(ROOT, new JobCommand.Rerun(ref(job), true));
        start(job);
        tell(job, first);
        assertThat(phase(job)).isEqualTo(Phase.RUNNING);

        JobCommand.EndRun second = report(job, Outcome.EXITED, 3, "");
        tell(job, second);
        tell(job, second);
        assertThat(exitStatus(job)).isEqualTo(3);
        assertThat(job(job).progress().runCount()).isEqualTo(2);
    }

    @Test
    void aJobThatCannotStartIsHeldWithTheCause() {
        JobId job = qsub("Rerunable=False");
        while (phase(job) == Phase.QUEUED && job(job).progress().runCount() < 100) {
            tell(start(job), report(job, Outcome.NOT_STARTED, 0, "no shell /bin/fish"));
        }

        assertThat(job(job).progress().runCount()).isEqualTo(5);
        assertThat(job(job).holdTypes()).isEqualTo("s");
        assertThat(comment(job)).isEqualTo("job held, too many failed attempts to run: no shell /bin/fish");

        ask(ROOT, new JobCommand.Release(ref(job), "s"));
        tell(start(job), report(job, Outcome.NOT_STARTED, 0, "again"));
        assertThat(phase(job)).isEqualTo(Phase.QUEUED);
    }

    @Test
    void aLostRunIsRepeatedOnlyIfTheJobIsRerunnable() {
        JobId rerunnable = start(qsub());
        JobId once = start(qsub("Rerunable=False"));

        tell(rerunnable, report(rerunnable, Outcome.LOST, 0, ""));
        tell(once, report(once, Outcome.LOST, 0, ""));

        assertThat(phase(rerunnable)).isEqualTo(Phase.QUEUED);
        assertThat(job(rerunnable).end()).isEmpty();
        assertThat(phase(once)).isEqualTo(Phase.FAILED);
        assertThat(comment(once)).contains("n1 was lost", "not rerunnable");
    }

    @Test
    void aFailedNodeRequeuesTheRunThatIsOnItAndNoLaterOne() {
        JobId job = start(qsub());
        JobCommand.NodeFailed failure = failure(job, "n1");

        tell(job, failure);
        assertThat(comment(job)).isEqualTo("Job requeued: node n1 is down");
        tell(start(job), failure);

        assertThat(phase(job)).isEqualTo(Phase.RUNNING);
    }

    @Test
    void aRerunWaitsForTheAgent() {
        JobId job = start(qsub());
        refused(PbsError.UNAUTHORIZED, ALICE, new JobCommand.Rerun(ref(job), false));

        ask(OPERATOR, new JobCommand.Rerun(ref(job), false));
        assertThat(listed(job).goal()).isEqualTo(ListedRun.Goal.REQUEUING);
        assertThat(shards.ledger.offered(job)).isZero();
        exit(job, 271);

        assertThat(phase(job)).isEqualTo(Phase.QUEUED);
        refused(PbsError.BAD_STATE, ROOT, new JobCommand.Rerun(ref(job), false));
        refused(PbsError.NOT_RERUNNABLE, ROOT, new JobCommand.Rerun(ref(start(qsub("Rerunable=False"))), false));
    }

    @Test
    void anInteractiveJobIsNotRerunEvenByForce() {
        refused(PbsError.NOT_RERUNNABLE, ROOT, new JobCommand.Rerun(ref(start(qsub("interactive=True"))), true));
    }

    @Test
    void ofTwoForcedStartsOneWins() {
        JobId job = qsub();
        JobCommand.RunNow qrun = new JobCommand.RunNow(ref(job), "(n1:ncpus=1)");
        refused(PbsError.UNAUTHORIZED, ALICE, qrun);

        String first = shards.post(ROOT, qrun.address(), qrun);
        String second = shards.post(ROOT, qrun.address(), qrun);
        shards.settle();

        assertThat(shards.answer(first)).contains(Answer.DONE);
        assertThat(shards.answer(second).orElseThrow().code()).isEqualTo(PbsError.BAD_STATE.code());
        assertThat(shards.ledger.allocated).hasSize(1);
    }

    @Test
    void theAgentIsGivenTheFirstHostsLimits() {
        qmgr(Verb.SET, ObjectKind.QUEUE, "workq", "kill_delay=3");
        JobId job = start(qsub("-l select=1:mem=1gb+1:mem=4gb", "-l walltime=1:00", "-l pmem=1mb"));

        assertThat(listed(job).limits()).isEqualTo(Map.of("mem", 1L << 30, "walltime", 60L, "pmem", 1L << 20));
        assertThat(listed(job).killDelaySeconds()).isEqualTo(3);

        ask(ROOT, alter(job, "Resource_List.walltime=2:00"));
        assertThat(listed(job).limits()).containsEntry("walltime", 120L);
    }

    @Test
    void signalsAndMessagesWaitUntilConfirmed() {
        JobId job = start(qsub());
        ask(ALICE, new JobCommand.Signal(ref(job), "SIGUSR1"));
        ask(ALICE, new JobCommand.Message(ref(job), true, true, "hello"));

        tell(job, new JobCommand.ConfirmNotices("n2", listed(job).id(), 3));
        tell(job, new JobCommand.ConfirmNotices("n1", listed(job).id(), 2));
        ask(ALICE, new JobCommand.Signal(ref(job), "9"));

        assertThat(listed(job).notices())
                .containsExactly(new Notice(3, Notice.Kind.ERROR, "hello"), new Notice(4, Notice.Kind.SIGNAL, "9"));
    }

    @Test
    void badSignalsAreRefused() {
        JobId job = start(qsub());

        assertThat(refused(PbsError.UNKNOWN_SIGNAL, ALICE, new JobCommand.Signal(ref(job), "TREM"))
                        .advice())
                .contains("did you mean");

        refused(PbsError.UNKNOWN_SIGNAL, ALICE, new JobCommand.Signal(ref(job), "65"));
        refused(PbsError.UNAUTHORIZED, BOB, new JobCommand.Signal(ref(job), "TERM"));
        refused(PbsError.BAD_STATE, ALICE, new JobCommand.Signal(ref(qsub()), "TERM"));
    }

    @Test
    void noticesForASilentAgentAreBounded() {
        JobId job = start(qsub());
        JobCommand.Signal signal = new JobCommand.Signal(ref(job), "HUP");
        IntStream.range(0, 32).forEach(i -> ask(ALICE, signal));

        refused(PbsError.RESOURCE_UNAVAILABLE, ALICE, signal);
        refused(PbsError.TOO_LARGE, ALICE, new JobCommand.Message(ref(job), true, false, "x".repeat(5000)));
    }

    @Test
    void releasingNodesShrinksTheRequestUntilTheJobIsRequeued() {
        JobId job = start(qsub("-l select=2:ncpus=2:mem=1gb+1:ncpus=3:arch='a b'", "-l walltime=1:00"));

        ask(ALICE, new JobCommand.ReleaseNodes(ref(job), List.of("n2")));
        assertThat(job(job).request().resources())
                .containsAllEntriesOf(Map.of(
                        "select",
                        "1:ncpus=2:mem=1gb+1:ncpus=3:arch=\"a b\"",
                        "ncpus",
                        "5",
                        "mem",
                        "1gb",
                        "nodect",
                        "2"));
        assertThat(job(job).run().orElseThrow().allocation().execHost()).isEqualTo("n1/0*2+n3/0*3");
        assertThat(shards.ledger.shrinks.get(0).consumed()).containsEntry("ncpus", 5L);

        tell(job, failure(job, "n2"));
        ask(ROOT, alter(job, "Resource_List.walltime=2:00"));
        ask(ALICE, new JobCommand.ReleaseNodes(ref(job), List.of()));
        assertThat(job(job).request().resources()).containsAllEntriesOf(Map.of("ncpus", "2", "walltime", "00:02:00"));

        ask(ROOT, new JobCommand.Rerun(ref(job), true));
        assertThat(job(job).request().resources()).containsEntry("ncpus", "7");
    }

    @Test
    void onlyAJobsOtherHostsCanBeReleased() {
        JobId job = start(qsub("-l select=2"));

        assertThat(refused(PbsError.INVALID_REQUEST, ALICE, new JobCommand.ReleaseNodes(ref(job), List.of("n1"))))
                .hasMessageContaining("primary");
        assertThat(refused(PbsError.INVALID_REQUEST, ALICE, new JobCommand.ReleaseNodes(ref(job), List.of("n2", "n9"))))
                .hasMessageEndingWith("n9");
        assertThat(shards.ledger.shrinks).isEmpty();
    }
}
