package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;

class DeletingTest extends JobScenario {
    @Test
    void aWaitingJobEndsAtOnceWithNoExitStatus() {
        JobId job = qsub();
        ask(ALICE, delete(ref(job)));

        assertThat(phase(job)).isEqualTo(Phase.TERMINATED);
        assertThat(exitStatus(job)).isNull();
        refused(PbsError.JOB_FINISHED, ALICE, delete(ref(job)));
        refused(PbsError.UNKNOWN_JOB, ALICE, delete(new JobRef(99_999, null)));
    }

    @Test
    void aRunningJobEndsWhenItsAgentSaysSo() {
        JobId job = start(qsub());
        ask(ROOT, delete(ref(job)));
        ask(ALICE, delete(ref(job)));

        assertThat(phase(job).letter()).isEqualTo('E');
        assertThat(listed(job).goal()).isEqualTo(ListedRun.Goal.ENDING);
        assertThat(listed(job).farewell()).contains("root@head");
        assertThat(shards.ledger.allocated).hasSize(1);

        exit(job, 271);
        assertThat(exitStatus(job)).isEqualTo(271);
        assertThat(comment(job)).endsWith("and terminated by root@head");
    }

    @Test
    void aDeletedJobIsNeverRequeued() {
        JobId onDeadNode = start(qsub());
        JobId unstarted = start(qsub());
        JobId requeuing = start(qsub());
        ask(ROOT, new JobCommand.Rerun(ref(requeuing), false));
        List.of(onDeadNode, unstarted, requeuing).forEach(job -> ask(ALICE, delete(ref(job))));

        tell(onDeadNode, failure(onDeadNode, "n1"));
        tell(unstarted, report(unstarted, RunEnd.Outcome.NOT_STARTED, 0, ""));
        exit(requeuing, 271);

        assertThat(List.of(onDeadNode, unstarted, requeuing))
                .extracting(this::phase)
                .containsOnly(Phase.TERMINATED);
    }

    @Test
    void forceDoesNotWait() {
        JobId job = start(qsub());
        ask(ALICE, delete(ref(job)));
        ask(ALICE, new JobCommand.Delete(ref(job), true, false));

        assertThat(exitStatus(job)).isEqualTo(265);
        assertThat(shards.ledger.allocated).isEmpty();
    }

    @Test
    void theOwnerIsOneUserOnOneHost() {
        JobId job = qsub();

        refused(PbsError.UNAUTHORIZED, BOB, delete(ref(job)));
        refused(PbsError.UNAUTHORIZED, new Identity("alice", "n1", List.of("staff")), delete(ref(job)));
        ask(OPERATOR, delete(ref(job)));
        refused(PbsError.UNAUTHORIZED, BOB, new JobCommand.Delete(ref(job), false, true));
    }

    @Test
    void withFlatuidTheOwnerMayBeOnAnyHost() {
        qmgr(Verb.SET, ObjectKind.SERVER, "", "flatuid=true");
        JobId job = qsub();

        ask(new Identity("alice", "n1", List.of("staff")), delete(ref(job)));

        assertThat(phase(job)).isEqualTo(Phase.TERMINATED);
    }

    @Test
    void purgeRemovesAJobFromHistoryNowOrWhenItEnds() {
        JobId finished = start(qsub());
        exit(finished, 0);
        JobId running = start(qsub());

        ask(ALICE, new JobCommand.Delete(ref(finished), false, true));
        ask(ALICE, new JobCommand.Delete(ref(running), false, true));
        exit(running, 271);

        assertThat(shards.events)
                .contains(new JobEvent.Purged(finished, "alice/script"), new JobEvent.Purged(running, "alice/script"));
        refused(PbsError.UNKNOWN_JOB, ALICE, delete(ref(finished)));
    }

    @Test
    void historyLastsAsLongAsTheServerNowSays() {
        JobId job = qsub();
        ask(ALICE, delete(ref(job)));
        pass(Duration.ofDays(27));
        assertThat(eventsOf(job)).doesNotContain("Purged");

        qmgr(Verb.SET, ObjectKind.SERVER, "", "job_history_duration=24:00:00");

        assertThat(eventsOf(job)).endsWith("Purged");
        assertThat(shards.jobRows()).isEmpty();
    }

    @Test
    void withoutHistoryAResultStaysJustLongEnoughToBeRead() {
        qmgr(Verb.SET, ObjectKind.SERVER, "", "job_history_enable=false");
        JobId job = start(qsub());
        exit(job, 0);

        refused(PbsError.UNKNOWN_JOB, ALICE, delete(ref(job)));
        pass(Duration.ofMinutes(1));
        assertThat(eventsOf(job)).endsWith("Finished");
        pass(Duration.ofMinutes(1));
        assertThat(eventsOf(job)).endsWith("Purged");
    }
}
