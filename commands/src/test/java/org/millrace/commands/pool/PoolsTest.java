package org.millrace.commands.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.commands.admission.AdmissionRig;
import org.millrace.commands.admission.ShardRig;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Outcome;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.pool.Claim;
import org.millrace.schemas.pool.Pool;
import org.millrace.schemas.pool.PoolCommand;
import org.millrace.schemas.pool.Shortage;
import org.millrace.schemas.scheduler.SchedulerCommand.Denial;
import org.millrace.schemas.scheduler.SchedulerCommand.RetryGrants;
import org.millrace.schemas.scheduler.SchedulerCommand.SettleGrants;

class PoolsTest {
    private static final String HOME = Address.DEFAULT_PARTITION;
    private static final Pool SEATS = Pool.ofServer("seats");

    private final AdmissionRig rig = AdmissionRig.startedBy(ShardRig.ROOT);

    @BeforeEach
    void setUpAPool() {
        rig.qmgr("create resource seats", "type=long", "flag=q");
        rig.qmgr("set server", "resources_available.seats=3");
        rig.tell(new PoolCommand.ConfirmDeclared(HOME));
    }

    @AfterEach
    void replayAgrees() {
        rig.assertThatReplayGivesTheSameRows();
    }

    @Test
    void partitionsThatRaceNeverOverdrawAPool() {
        addSidePartition();
        assertThat(ask(HOME, claim(1, 2, 1)).granted()).containsExactly(1L);
        rig.restart();

        SettleGrants reply = ask("side", claim(1, 2, 1), claim(2, 1, 1));

        assertThat(reply)
                .isEqualTo(new SettleGrants(List.of(2L), List.of(new Denial(1, new Shortage(SEATS, 2, 1, 3)))));
        assertThat(used()).isEqualTo(3);
    }

    @Test
    void aClaimIsGrantedWholeOrNotAtAll() {
        rig.qmgr("set queue workq", "resources_available.ncpus=4");
        rig.tell(new PoolCommand.ConfirmDeclared(HOME));

        SettleGrants reply = ask(HOME, claim(1, 1, 5));

        assertThat(reply.denied()).containsExactly(new Denial(1, new Shortage(new Pool("workq", "ncpus"), 5, 4, 4)));
        assertThat(used()).isZero();
    }

    @Test
    void repeatsHaveNoSecondEffect() {
        ask(HOME, claim(1, 2, 1), claim(2, 1, 1));

        assertThat(ask(HOME, claim(1, 2, 1)).granted()).containsExactly(1L);
        rig.tell(new PoolCommand.Return(HOME, List.of(1L)));
        assertThat(rig.tell(new PoolCommand.Return(HOME, List.of(1L))).events()).isEmpty();
        assertThat(used()).isEqualTo(1);
    }

    @Test
    void aDeniedPartitionIsToldOnceWhenSomethingComesBack() {
        addSidePartition();
        ask(HOME, claim(1, 2, 1), claim(2, 1, 1));
        ask("side", claim(1, 1, 1));

        Outcome first = rig.tell(new PoolCommand.Return(HOME, List.of(1L)));
        Outcome second = rig.tell(new PoolCommand.Return(HOME, List.of(2L)));

        assertThat(first.messages()).extracting(Outcome.Message::to).containsExactly(ShardId.scheduler("side"));
        assertThat(second.messages()).isEmpty();
    }

    @Test
    void aDeniedPartitionIsToldWhenThePoolGrows() {
        ask(HOME, claim(1, 4, 1));

        assertThat(ShardRig.sent(RetryGrants.class, rig.qmgr("set server", "resources_available.seats=4")))
                .hasSize(1);
        assertThat(ask(HOME, claim(2, 4, 1)).granted()).containsExactly(2L);
    }

    @Test
    void aNewPoolGrantsNothingUntilRunningJobsHaveBeenDeclared() {
        ask(HOME, claim(1, 1, 2));
        addSidePartition();
        rig.qmgr("set server", "resources_available.ncpus=8");
        rig.tell(new PoolCommand.ConfirmDeclared("side"));
        assertThat(ask("side", claim(1, 0, 1)).granted()).isEmpty();

        assertThat(rig.tell(new PoolCommand.Declare(HOME, List.of(claim(2, 0, 5))))
                        .messages())
                .isEmpty();
        assertThat(ShardRig.sent(RetryGrants.class, rig.tell(new PoolCommand.ConfirmDeclared(HOME))))
                .hasSize(1);

        assertThat(ask("side", claim(2, 0, 2), claim(3, 0, 1)).granted()).containsExactly(3L);
    }

    @Test
    void aDeclarationCountsBeyondThePoolAndReplacesTheEarlierClaim() {
        rig.tell(new PoolCommand.Declare(HOME, List.of(claim(1, 9, 1))));
        assertThat(used()).isEqualTo(9);

        rig.tell(new PoolCommand.Declare(HOME, List.of(claim(1, 1, 1))));
        assertThat(used()).isEqualTo(1);
    }

    @Test
    void nothingIsSentToAPartitionThatHasNoTopics() {
        ShardRig.refused(
                PbsError.INVALID_REQUEST,
                () -> rig.relay(ShardRig.ROOT, new PoolCommand.AskGrants("ghost", List.of(claim(1, 1, 1)))));

        assertThat(used()).isZero();
    }

    private void addSidePartition() {
        rig.qmgr("create sched side", "partition=side");
    }

    private long used() {
        return rig.state().pools().used(SEATS);
    }

    private SettleGrants ask(String partition, Claim... claims) {
        return ShardRig.only(SettleGrants.class, rig.tell(new PoolCommand.AskGrants(partition, List.of(claims))));
    }

    private static Claim claim(long allocation, long seats, long cpus) {
        return new Claim(allocation, "workq", new TreeMap<>(Map.of("seats", seats, "ncpus", cpus)));
    }
}
