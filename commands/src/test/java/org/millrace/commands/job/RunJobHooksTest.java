package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.commands.admission.AdmissionRig.pairs;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.millrace.commands.job.shown.RunListing;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.job.Clearance;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.scheduler.Allocation;

class RunJobHooksTest extends JobScenario {
    RunJobHooksTest() {
        qmgr(Verb.CREATE, ObjectKind.HOOK, "gate", "event=runjob", "script=cGFzcwo=");
    }

    private JobCommand.SettleStart verdict(JobId job, @Nullable String rejection, Clearance clearance) {
        Allocation allocation = pending(job).orElseThrow().allocation();
        return new JobCommand.SettleStart(job, allocation.partition(), allocation.id(), rejection, clearance);
    }

    private Optional<JobRow.PendingStart> pending(JobId job) {
        return shards.state(job.number()).pending().first(job.number());
    }

    private void accept(JobId job) {
        tell(job, verdict(job, null, Clearance.UNCHANGED));
    }

    private void reject(JobId job) {
        tell(job, verdict(job, "no licence", Clearance.UNCHANGED));
    }

    @Test
    void aJobHasNoRunUntilTheHooksAcceptAndARepeatedVerdictChangesNothing() {
        JobId job = start(qsub());
        assertThat(phase(job)).isEqualTo(Phase.QUEUED);
        assertThat(RunListing.of(job(job), config())).isEmpty();

        JobCommand verdict = verdict(job, null, Clearance.UNCHANGED);
        tell(job, verdict);
        tell(job, verdict);

        assertThat(eventsOf(job)).containsExactly("Created", "StartProposed", "ProposalClosed", "Started");
    }

    @Test
    void aRejectionGivesTheAllocationBackAndPausesTheJobForLongerEachTime() {
        JobId job = start(qsub());
        reject(job);
        assertThat(comment(job)).isEqualTo("Not Running: PBS Error: no licence");
        assertThat(shards.ledger.allocated).isEmpty();
        assertThat(shards.ledger.offers).isEmpty();

        pass(Duration.ofSeconds(5));
        reject(start(job));
        pass(Duration.ofSeconds(9));
        assertThat(shards.ledger.offers).isEmpty();
        pass(Duration.ofSeconds(1));
        accept(start(job));

        assertThat(job(job).progress().runCount()).isOne();
        assertThat(job(job).waits().rejections()).isZero();
        assertThat(comment(job)).startsWith("Job run at");
    }

    @Test
    void whatTheHooksChangeLastsForThatRun() {
        JobId job = start(qsub("-l walltime=600"));
        tell(
                job,
                verdict(job, null, new Clearance(pairs("Output_Path=head:/logs/o"), pairs("walltime=00:01:00"), "e")));
        assertThat(listed(job).limits()).containsEntry("walltime", 60L);
        assertThat(job(job).attributes()).containsEntry("Output_Path", "head:/logs/o");
        assertThat(job(job).runEnvironment()).contains("e");

        ask(ROOT, new JobCommand.Rerun(ref(job), true));

        assertThat(job(job).request().resources()).containsEntry("walltime", "00:10:00");
        assertThat(job(job).runEnvironment()).isEmpty();
    }

    @Test
    void aJobThatIsHeldOrDeletedWhileItsHooksRunDoesNotStart() {
        JobId held = start(qsub());
        JobId deleted = start(qsub());
        ask(ALICE, new JobCommand.Hold(ref(held), "u"));
        ask(ALICE, delete(ref(deleted)));

        accept(held);
        accept(deleted);

        assertThat(running()).isEmpty();
        assertThat(shards.ledger.allocated).isEmpty();
    }

    @Test
    void eachSubjobIsJudgedUnderItsOwnName() {
        JobId array = start(array("1-3"));
        accept(array.subjob(1));
        ask(ALICE, delete(ref(array, "3")));
        accept(array.subjob(2));
        assertThat(running()).extracting(Job::id).containsExactly(array.subjob(1));

        start(array);
        accept(array.subjob(3));
        assertThat(running()).hasSize(1);
        accept(array.subjob(2));
        assertThat(running()).hasSize(2);
    }

    @Test
    void rejectingOneSubjobGivesBackAllThatWaitBehindIt() {
        JobId array = start(array("1-4"));
        accept(array.subjob(1));
        reject(array.subjob(2));

        assertThat(pending(array)).isEmpty();
        assertThat(shards.ledger.allocated).hasSize(1);
        assertThat(comment(array)).endsWith("no licence");
    }

    @Test
    void aNodeThatFailsMeanwhileEndsTheWait() {
        JobId job = start(qsub());
        Allocation allocation = pending(job).orElseThrow().allocation();

        tell(job, new JobCommand.NodeFailed(job.number(), allocation.partition(), allocation.id(), "n1"));

        assertThat(pending(job)).isEmpty();
        assertThat(comment(job)).endsWith("node n1 is down");
    }

    @Test
    void qrunIsAnsweredWithTheVerdict() {
        JobId job = qsub();
        String first = shards.post(ROOT, Address.job(job.number()), new JobCommand.RunNow(ref(job), null));
        shards.settle();
        assertThat(shards.answer(first)).isEmpty();
        reject(job);
        assertThat(shards.answer(first)).map(Answer::text).contains("no licence");

        String second = shards.post(ROOT, Address.job(job.number()), new JobCommand.RunNow(ref(job), null));
        shards.settle();
        accept(job);
        assertThat(shards.answer(second)).contains(Answer.DONE);
        assertThat(phase(job)).isEqualTo(Phase.RUNNING);
    }

    @Test
    void requestsThatHaveNotPassedAnEnabledHookAreRefusedByName() {
        JobId job = qsub();
        qmgr(Verb.SET, ObjectKind.HOOK, "gate", "event=queuejob,modifyjob,movejob");

        assertThat(refused(PbsError.UNSCREENED, ALICE, submission(ALICE)).advice())
                .startsWith("queuejob hook 'gate'");
        assertThat(refused(PbsError.UNSCREENED, ROOT, alter(job, "Priority=1")).advice())
                .startsWith("modifyjob");
        assertThat(refused(PbsError.UNSCREENED, ROOT, new JobCommand.Move(ref(job), "workq"))
                        .advice())
                .startsWith("movejob");

        qmgr(Verb.SET, ObjectKind.HOOK, "gate", "enabled=false");
        assertThat(qsub().number()).isOne();
    }
}
