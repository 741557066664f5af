package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobSpec;

class QueueExchangeTest extends JobScenario {
    private final JobId first;
    private final JobId second;
    private final JobCommand.Order order;

    QueueExchangeTest() {
        qmgr(Verb.CREATE, ObjectKind.QUEUE, "other", "queue_type=e", "enabled=t", "resources_default.walltime=60");
        first = qsub();
        nextShard();
        second = qsub("queue=other", "-l ncpus=4");
        order = new JobCommand.Order(ref(first), ref(second));
    }

    @Test
    void eachJobTakesTheOthersQueueAndRank() {
        long firstRank = job(first).spec().rank();
        long secondRank = job(second).spec().rank();

        ask(ALICE, order);

        assertThat(queues()).containsExactly("other", "workq");
        assertThat(job(first).spec().rank()).isEqualTo(secondRank);
        assertThat(job(second).spec().rank()).isEqualTo(firstRank);
        assertThat(job(first).request().resources()).containsEntry("walltime", "00:01:00");
        assertThat(job(second).request().resources()).doesNotContainKey("walltime");
    }

    @Test
    void ifOneQueueRefusesNeitherJobMoves() {
        qmgr(Verb.SET, ObjectKind.QUEUE, "workq", "resources_max.ncpus=2");

        refused(PbsError.EXCEEDS_LIMITS, ALICE, order);

        assertThat(queues()).containsExactly("workq", "other");
    }

    @Test
    void itIsNoWayRoundAHook() {
        qmgr(Verb.CREATE, ObjectKind.HOOK, "gate", "event=movejob", "script=cGFzcwo=");

        assertThat(refused(PbsError.INVALID_REQUEST, ALICE, order).advice()).contains("qmove");
    }

    @Test
    void anApprovalForAJobThatHasChangedMovesNeither() {
        JobCommand.TakePlace stale = new JobCommand.TakePlace(approval(first, second), approval(second, first));
        ask(ALICE, alter(first, "Priority=5"));

        tell(first, stale);

        assertThat(queues()).containsExactly("workq", "other");
    }

    private JobCommand.Revise approval(JobId id, JobId inPlaceOf) {
        Job job = job(id);
        JobSpec place = job(inPlaceOf).spec();
        AdmissionCommand.Review review = new AdmissionCommand.Review(
                id, job.version(), ALICE, job.spec(), null, job.tally(), new TreeMap<>(), List.of(), place.queue());
        return new JobCommand.Revise(review, place, List.of());
    }

    private List<String> queues() {
        return List.of(job(first).spec().queue(), job(second).spec().queue());
    }
}
