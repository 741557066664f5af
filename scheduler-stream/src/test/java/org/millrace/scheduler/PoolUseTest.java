package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.model.job.JobId;
import org.millrace.owner.Outcome;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.pool.Claim;
import org.millrace.schemas.pool.Pool;
import org.millrace.schemas.pool.PoolCommand;
import org.millrace.schemas.pool.Shortage;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.SchedulerCommand;

class PoolUseTest {
    private static final String PARTITION = Address.DEFAULT_PARTITION;
    private static final Shortage TAKEN_ELSEWHERE = new Shortage(Pool.ofServer("seats"), 2, 1, 3);

    private final SchedulerRig rig = new SchedulerRig(1);

    @BeforeEach
    void setUpAPool() {
        rig.server("resources_available.seats=3");
    }

    @Test
    void aJobThatTouchesNoPoolAsksForNoGrant() {
        JobId job = rig.submit("ncpus=1");
        rig.end(job);

        assertThat(rig.started()).containsExactly(job);
        assertThat(rig.sent(PoolCommand.class)).containsExactly(new PoolCommand.ConfirmDeclared(PARTITION));
    }

    @Test
    void aStartWaitsForItsGrantWhichIsReturnedAtTheEnd() {
        JobId job = rig.submit("seats=2");
        long allocation = lastAsked();
        assertThat(rig.started()).isEmpty();

        grant(allocation);
        grant(allocation);
        assertThat(rig.started()).containsExactly(job);

        rig.end(job);
        assertThat(rig.sent(PoolCommand.Return.class))
                .containsExactly(new PoolCommand.Return(PARTITION, List.of(allocation)));
    }

    @Test
    void whatThisPartitionAloneRulesOutIsNotAskedFor() {
        rig.submit("seats=2");

        assertThat(rig.fate(rig.submit("seats=2")))
                .isEqualTo("Not Running: Insufficient amount of server resource: seats (R: 2 A: 1 T: 3)");
        assertThat(rig.fate(rig.submit("seats=4"))).startsWith("Can Never Run: Insufficient amount of server resource");
        assertThat(rig.sent(PoolCommand.AskGrants.class)).hasSize(1);
    }

    @Test
    void aDeniedJobKeepsNoNodesAndAsksAgainOnlyWhenInvited() {
        JobId denied = rig.submit("ncpus=4 seats=2");
        JobId other = rig.submit("ncpus=4");

        deny(lastAsked());
        assertThat(rig.started()).containsExactly(other);
        rig.end(other);
        rig.settle();
        assertThat(rig.fate(denied)).endsWith("server resource: seats (R: 2 A: 1 T: 3)");
        assertThat(rig.sent(PoolCommand.AskGrants.class)).hasSize(1);

        rig.send(new SchedulerCommand.RetryGrants());
        grant(lastAsked());
        assertThat(rig.started()).containsExactly(other, denied);
    }

    @Test
    void aGrantForAWithdrawnJobGoesBackAndAddsNoStartToALaterOffer() {
        Candidate job = Samples.candidate(5, "ncpus=4 seats=1");
        rig.offer(job, 1);
        long stale = lastAsked();
        rig.send(new SchedulerCommand.Withdraw(job.job()));
        rig.offer(job, 1);

        grant(stale);
        grant(lastAsked());
        rig.end(job.job());

        assertThat(rig.started()).containsExactly(job.job());
        assertThat(rig.sent(PoolCommand.Return.class).get(0).allocations()).containsExactly(stale);
        assertThat(rig.state().ledger().holdings()).isEmpty();
    }

    @Test
    void aJobWhoseNodeWentDownMeanwhileWaitsAgain() {
        JobId job = rig.submit("seats=1");
        rig.put(Samples.inState(Samples.node("n1", "ncpus=4"), false, false));

        grant(lastAsked());
        rig.settle();

        assertThat(rig.started()).isEmpty();
        assertThat(rig.sent(PoolCommand.Return.class)).hasSize(1);
        assertThat(rig.fate(job)).isEqualTo("Not Running: Not enough free nodes available");
    }

    @Test
    void aPoolThatIsSetWhileJobsRunCountsThem() {
        JobId early = rig.submit("ncpus=2");
        long allocation = rig.allocations(early).get(0).id();

        rig.queue("workq", "resources_available.ncpus=3");

        Claim claim = new Claim(allocation, "workq", new TreeMap<>(Map.of("ncpus", 2L, "nodect", 1L)));
        assertThat(rig.sent(PoolCommand.class))
                .endsWith(
                        new PoolCommand.Declare(PARTITION, List.of(claim)), new PoolCommand.ConfirmDeclared(PARTITION));
        assertThat(rig.fate(rig.submit("ncpus=2"))).endsWith("queue resource: ncpus (R: 2 A: 1 T: 3)");
        rig.end(early);
        assertThat(rig.sent(PoolCommand.Return.class).get(0).allocations()).containsExactly(allocation);
    }

    @Test
    void qrunIsAnsweredOnceItsGrantIsSettled() {
        SchedulerCommand.PlaceNow qrun = new SchedulerCommand.PlaceNow(Samples.candidate(5, "seats=2"), null);
        assertThat(SchedulerRig.answersOf(rig.ask(qrun))).isEmpty();
        assertThat(SchedulerRig.answersOf(deny(lastAsked())))
                .extracting(Answer::code)
                .containsExactly(15044);

        rig.ask(qrun);
        CommandRecord start = grant(lastAsked()).messages().get(0).record();

        assertThat(start.origin()).isNotNull();
        assertThat(start.command()).isEqualTo(new JobCommand.Start(JobId.of(5), 1, rig.allocations(JobId.of(5)), true));
    }

    @Test
    void qrunOnNamedVnodesDeclaresWhatItTakes() {
        rig.ask(new SchedulerCommand.PlaceNow(Samples.candidate(5, "seats=9"), "(n1:ncpus=1)"));

        assertThat(rig.started()).containsExactly(JobId.of(5));
        assertThat(rig.sent(PoolCommand.Declare.class).get(0).claims().get(0).amounts())
                .containsEntry("seats", 9L);
    }

    private long lastAsked() {
        List<PoolCommand.AskGrants> asked = rig.sent(PoolCommand.AskGrants.class);
        return asked.get(asked.size() - 1).claims().get(0).allocation();
    }

    private Outcome grant(long allocation) {
        return rig.send(new SchedulerCommand.SettleGrants(List.of(allocation), List.of()));
    }

    private Outcome deny(long allocation) {
        return rig.send(new SchedulerCommand.SettleGrants(
                List.of(), List.of(new SchedulerCommand.Denial(allocation, TAKEN_ELSEWHERE))));
    }
}
