package org.millrace.commands.admission.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.commands.admission.ShardRig.ALICE;
import static org.millrace.commands.admission.ShardRig.ROOT;
import static org.millrace.commands.admission.ShardRig.refused;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.commands.admission.AdmissionRig;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.job.JobCommand.Create;
import org.millrace.schemas.job.JobCommand.Revise;
import org.millrace.schemas.job.JobCommand.RouteRefused;

class RouterTest {
    private final AdmissionRig cluster = AdmissionRig.startedBy(ROOT);

    @BeforeEach
    void makeQueues() {
        cluster.openQueue("short", "resources_max.walltime=10m");
        cluster.openQueue("long", "resources_max.walltime=10h", "from_route_only=t", "default_chunk.mem=1gb");
        cluster.openRouter("router", "short,long@head");
    }

    @Test
    void jobGoesToTheFirstQueueThatTakesItAndGetsItsDefaults() {
        Create job = submit("5h");

        assertThat(submit("5m").spec().queue()).isEqualTo("short");
        assertThat(job.spec().queue()).isEqualTo("long");
        assertThat(job.spec().attribute("submit_queue")).contains("router");
        assertThat(job.spec().requests().get(0).resources()).containsEntry("mem", "1gb");
        assertThat(cluster.state().counts().inQueue("router").jobs()).isZero();
    }

    @Test
    void jobThatNoQueueCanEverTakeIsRefusedWithEachReason() {
        cluster.qmgr("set queue long", "enabled=false");

        assertThat(refused(PbsError.ROUTE_REJECTED, () -> submit("50h")).advice())
                .contains("short: ", "long@head: ");
    }

    @Test
    void chainIsFollowedAndADeadEndIsPassedOver() {
        cluster.openRouter("dead", "missing");
        cluster.openRouter("front", "dead,router");

        assertThat(cluster.qsub(ALICE, "queue=front", "-l walltime=5h").spec().queue())
                .isEqualTo("long");
    }

    @Test
    void loopEndsInARefusal() {
        cluster.openRouter("ping", "pong");
        cluster.openRouter("pong", "ping,pong");

        assertThat(refused(PbsError.ROUTE_REJECTED, () -> cluster.qsub(ALICE, "queue=ping"))
                        .advice())
                .contains("loop");
    }

    @Test
    void stoppedRouterKeepsTheJobAndItsTurn() {
        cluster.qmgr("set queue router", "started=false");
        Create parked = submit("5h");
        assertThat(parked.spec().queue()).isEqualTo("router");
        assertThat(cluster.route(parked))
                .isInstanceOfSatisfying(
                        RouteRefused.class,
                        refusal -> assertThat(refusal.retry()).isTrue());

        cluster.qmgr("set queue router", "started=true");

        assertThat(cluster.route(parked)).isInstanceOfSatisfying(Revise.class, routed -> {
            assertThat(routed.spec().queue()).isEqualTo("long");
            assertThat(routed.spec().rank()).isEqualTo(parked.spec().rank());
        });
        assertThat(cluster.state().counts().inQueue("router").jobs()).isZero();
        assertThat(cluster.state().counts().inQueue("long").jobs()).isOne();
    }

    @Test
    void jobWaitsInTheRouterForRoom() {
        cluster.qmgr("set queue long", "max_queued=[u:PBS_GENERIC=1]");
        Create first = submit("5h");
        Create second = submit("5h");
        assertThat(second.spec().queue()).isEqualTo("router");
        assertThat(cluster.route(second)).isInstanceOf(RouteRefused.class);

        cluster.finish(first);

        assertThat(cluster.route(second)).isInstanceOf(Revise.class);
    }

    @Test
    void parkedJobThatNoQueueTakesIsGivenUp() {
        cluster.qmgr("set queue router", "started=false");
        Create parked = submit("50h");
        cluster.qmgr("set queue router", "started=true");

        assertThat(cluster.route(parked)).isInstanceOfSatisfying(RouteRefused.class, refusal -> {
            assertThat(refusal.retry()).isFalse();
            assertThat(refusal.reason()).startsWith("Job rejected by all possible destinations");
        });
    }

    @Test
    void waitingJobDoesNotCircleBetweenRouters() {
        cluster.qmgr("set queue short", "enabled=false");
        cluster.openRouter("ping", "pong,short");
        cluster.openRouter("pong", "ping,short");

        Create parked = cluster.qsub(ALICE, "queue=ping");

        assertThat(cluster.route(parked))
                .isInstanceOfSatisfying(
                        RouteRefused.class,
                        refusal -> assertThat(refusal.retry()).isTrue());
    }

    private Create submit(String walltime) {
        return cluster.qsub(ALICE, "queue=router", "-l walltime=" + walltime);
    }
}
