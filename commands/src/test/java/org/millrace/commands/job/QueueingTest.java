package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.owner.MemoryShard;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.Phase;

class QueueingTest extends JobScenario {
    @Test
    void eachHoldNeedsItsRole() {
        JobId job = qsub("Hold_Types=u");
        refused(PbsError.UNAUTHORIZED, BOB, new JobCommand.Release(ref(job), "u"));
        refused(PbsError.UNAUTHORIZED, ALICE, new JobCommand.Hold(ref(job), "o"));
        refused(PbsError.UNAUTHORIZED, OPERATOR, new JobCommand.Hold(ref(job), "s"));
        refused(PbsError.BAD_VALUE, ROOT, new JobCommand.Hold(ref(job), "x"));

        ask(ROOT, new JobCommand.Hold(ref(job), "so"));
        ask(ALICE, new JobCommand.Release(ref(job), "u"));
        assertThat(job(job).holdTypes()).isEqualTo("os");
        assertThat(job(job).times().eligible()).isNull();
        refused(PbsError.UNAUTHORIZED, ALICE, alter(job, "Hold_Types=n"));

        pass(Duration.ofMinutes(1));
        ask(ROOT, alter(job, "Hold_Types=n"));
        assertThat(job(job).times().eligible()).isEqualTo(shards.now);
        assertThat(shards.ledger.offered(job)).isOne();
    }

    @Test
    void aHoldOnARunningJobAppliesOnceItIsRequeued() {
        JobId job = start(qsub());
        ask(ALICE, new JobCommand.Hold(ref(job), "u"));
        assertThat(phase(job)).isEqualTo(Phase.RUNNING);

        ask(ROOT, new JobCommand.Rerun(ref(job), true));

        assertThat(phase(job)).isEqualTo(Phase.HELD);
    }

    @Test
    void aJobWaitsForItsExecutionTimeAsLastSet() {
        long now = shards.now.getEpochSecond();
        JobId job = qsub("Execution_Time=" + (now + 10));
        ask(ALICE, alter(job, "Execution_Time=" + (now + 100)));
        shards.jobShards.values().forEach(MemoryShard::restart);

        pass(Duration.ofSeconds(99));
        assertThat(phase(job)).isEqualTo(Phase.WAITING);
        pass(Duration.ofSeconds(1));
        assertThat(shards.ledger.offered(job)).isOne();
        assertThat(phase(qsub("Execution_Time=" + now))).isEqualTo(Phase.QUEUED);
    }

    @Test
    void twoChangesAtOnceBothTakeEffect() {
        JobId job = qsub();
        shards.post(ALICE, Address.job(job.number()), alter(job, "Resource_List.ncpus=2"));

        ask(ALICE, alter(job, "project=other"));

        assertThat(job(job).spec().project()).isEqualTo("other");
        assertThat(job(job).request().resources()).containsEntry("ncpus", "2");
    }

    @Test
    void aChangeThatCrossesAStartIsJudgedAgain() {
        JobId job = qsub();
        String request = shards.post(ALICE, Address.job(job.number()), alter(job, "Resource_List.ncpus=2"));

        start(job);

        assertThat(shards.answer(request).orElseThrow().code()).isEqualTo(PbsError.MODIFY_WHILE_RUNNING.code());
        assertThat(job(job).request().resources()).containsEntry("ncpus", "1");
    }

    @Test
    void onlyAWaitingJobMoves() {
        qmgr(Verb.CREATE, ObjectKind.QUEUE, "other", "queue_type=e", "enabled=t");
        JobId job = qsub();
        pass(Duration.ofMinutes(1));

        ask(ALICE, new JobCommand.Move(ref(job), "other"));

        assertThat(shards.ledger.offers.get(job.number()).candidate().holder().queue())
                .isEqualTo("other");
        assertThat(job(job).times().queued()).isEqualTo(shards.now);
        refused(PbsError.BAD_STATE, ALICE, new JobCommand.Move(ref(start(job)), "workq"));
    }

    @Test
    void jobsOfDifferentShardsSwapPlaces() {
        JobId first = qsub();
        nextShard();
        JobId second = qsub();
        long firstRank = job(first).spec().rank();
        long secondRank = job(second).spec().rank();

        ask(ALICE, new JobCommand.Order(ref(first), ref(second)));

        assertThat(shards.ledger.offers.get(first.number()).candidate().rank()).isEqualTo(secondRank);
        assertThat(shards.ledger.offers.get(second.number()).candidate().rank()).isEqualTo(firstRank);
        JobRef bobs = JobRef.parse(ask(BOB, submission(BOB)), "head"::equals);
        refused(PbsError.UNAUTHORIZED, ALICE, new JobCommand.Order(ref(first), bobs));
        refused(PbsError.BAD_STATE, ALICE, new JobCommand.Order(ref(first), ref(start(second))));
        assertThat(job(first).spec().rank()).isEqualTo(secondRank);
    }

    @Test
    void startingARoutingQueueSendsOnAllThatWaitInIt() {
        qmgr(Verb.CREATE, ObjectKind.QUEUE, "router", "queue_type=r", "route_destinations=workq", "enabled=t");
        List<JobId> jobs =
                Stream.generate(() -> qsub("queue=router")).limit(400).toList();
        assertThat(shards.ledger.offers).isEmpty();

        qmgr(Verb.SET, ObjectKind.QUEUE, "router", "started=t");

        assertThat(jobs).extracting(job -> job(job).spec().queue()).containsOnly("workq");
        assertThat(shards.ledger.offers).hasSize(400);
    }

    @Test
    void aJobThatFindsNoRoomIsRoutedAgainLater() {
        qmgr(Verb.SET, ObjectKind.QUEUE, "workq", "max_queued=[o:PBS_ALL=1]");
        qmgr(
                Verb.CREATE,
                ObjectKind.QUEUE,
                "router",
                "queue_type=r",
                "route_destinations=workq",
                "enabled=t",
                "started=t");
        JobId first = qsub();
        JobId parked = qsub("queue=router");
        pass(Duration.ofSeconds(30));
        ask(ALICE, delete(ref(first)));
        assertThat(job(parked).spec().queue()).isEqualTo("router");

        pass(Duration.ofSeconds(30));

        assertThat(job(parked).spec().queue()).isEqualTo("workq");
    }

    @Test
    void aJobThatNoDestinationWillTakeIsDeletedWithTheReason() {
        qmgr(Verb.SET, ObjectKind.QUEUE, "workq", "resources_max.ncpus=1");
        qmgr(Verb.CREATE, ObjectKind.QUEUE, "router", "queue_type=r", "route_destinations=workq", "enabled=t");
        JobId job = qsub("queue=router", "-l ncpus=2");

        qmgr(Verb.SET, ObjectKind.QUEUE, "router", "started=t");

        assertThat(comment(job)).startsWith("Job deleted: Job rejected by all possible destinations");
    }

    @Test
    void countsAreGatheredUnlessALimitNeedsThem() {
        ask(ALICE, delete(ref(qsub())));
        assertThat(counted()).hasSize(1);

        qmgr(Verb.SET, ObjectKind.SERVER, "", "max_queued=[u:alice=1]");
        assertThat(counted()).isEmpty();

        ask(ALICE, delete(ref(qsub())));
        assertThat(counted()).isEmpty();
    }
}
