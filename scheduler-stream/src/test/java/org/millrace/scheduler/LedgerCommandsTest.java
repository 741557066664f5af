package org.millrace.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.job.JobId;
import org.millrace.owner.Outcome;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.SchedulerCommand;

class LedgerCommandsTest {
    private final SchedulerRig rig = new SchedulerRig(2);

    @Test
    void freeingTwiceChangesNothing() {
        SchedulerCommand.Free free = new SchedulerCommand.Free(
                List.of(rig.allocations(rig.submit("ncpus=4")).get(0).id()));
        rig.send(free);
        rig.submit("ncpus=3");

        assertThat(rig.send(free).events()).isEmpty();
        assertThat(rig.state().ledger().loadOf("n1").assigned("ncpus")).isEqualTo(3);
    }

    @Test
    void whatAJobGivesBackIsUsedAtOnce() {
        Allocation whole = rig.allocations(rig.submit("select=2:ncpus=4")).get(0);
        JobId waiting = rig.submit("ncpus=4");
        Allocation kept = new Allocation(
                whole.partition(),
                whole.id(),
                0,
                whole.spool(),
                whole.shares(),
                whole.slots().subList(0, 1));

        rig.send(new SchedulerCommand.Shrink(kept, new TreeMap<>(Map.of("ncpus", 4L, "nodect", 1L))));

        assertThat(rig.fate(waiting)).isEqualTo("(n2:ncpus=4)");
        assertThat(rig.state().ledger().running().amount(RunningTotals.Account.overall("workq"), "ncpus"))
                .isEqualTo(8);
    }

    @Test
    void downAndOfflineNodesAreUsedOnlyOnceTheyReturn() {
        Node n2 = Samples.node("n2", "ncpus=4");
        rig.put(Samples.inState(Samples.node("n1", "ncpus=4"), false, false));
        rig.put(Samples.inState(n2, true, true));
        JobId job = rig.submit("ncpus=1");
        assertThat(rig.fate(job)).isEqualTo("Not Running: Not enough free nodes available");

        rig.put(n2);

        assertThat(rig.fate(job)).isEqualTo("(n2:ncpus=1)");
    }

    @Test
    void aJobThatCouldNeverRunStartsOnANewNode() {
        JobId job = rig.submit("ncpus=16");
        assertThat(rig.fate(job)).isEqualTo("Can Never Run: Insufficient amount of resource: ncpus (R: 16 A: 4 T: 4)");

        rig.put(Samples.node("n3", "ncpus=16"));

        assertThat(rig.fate(job)).isEqualTo("(n3:ncpus=16)");
    }

    @Test
    void onlyAnIdleNodeIsGivenUp() {
        rig.submit("ncpus=1");

        Outcome busy = rig.ask(new SchedulerCommand.GiveUpNode("n1"));
        Outcome idle = rig.ask(new SchedulerCommand.GiveUpNode("n2"));

        assertThat(SchedulerRig.answersOf(busy)).extracting(Answer::code).containsExactly(15027);
        assertThat(SchedulerRig.answersOf(idle)).isEmpty();
        assertThat(rig.sent(NodeCommand.class)).containsExactly(new NodeCommand.NodeGivenUp("n2"));
        assertThat(rig.fate(rig.submit("select=2:ncpus=4"))).startsWith("Can Never Run");
    }

    @Test
    void aFailedNodesJobsAreToldAndKeepTheirAllocations() {
        rig.submit("ncpus=3");
        JobId wide = rig.submit("select=3:ncpus=1");

        rig.send(new SchedulerCommand.FailNode("n2"));

        long allocation = rig.allocations(wide).get(0).id();
        assertThat(rig.sent(JobCommand.NodeFailed.class))
                .containsExactly(new JobCommand.NodeFailed(wide.number(), "pbs-default", allocation, "n2"));
    }

    @Test
    void qrunPassesSwitchesAndLimitsAndLeavesTheAnswerToTheJobsShard() {
        rig.server("scheduling=False max_run=[o:PBS_ALL=0]");
        rig.queue("workq", "started=False");

        Outcome outcome = qrun("ncpus=2", null);

        assertThat(SchedulerRig.answersOf(outcome)).isEmpty();
        assertThat(outcome.messages().get(0).record().origin()).isNotNull();
        assertThat(rig.sent(JobCommand.Start.class)).singleElement().matches(JobCommand.Start::forced);
    }

    @Test
    void qrunIsRefusedWithTheReasonIfThereIsNoRoom() {
        rig.submit("select=2:ncpus=4");

        assertThat(SchedulerRig.answersOf(qrun("ncpus=2", null)))
                .extracting(Answer::text)
                .containsExactly("Not Running: Insufficient amount of resource: ncpus (R: 2 A: 0 T: 8)");
    }

    @Test
    void qrunOnNamedVnodesOvercommitsAndIsRecorded() {
        JobId full = rig.submit("select=2:ncpus=4");

        qrun("ncpus=1", "(n1:ncpus=2:mem=1gb)+(n2:ncpus=4)");

        assertThat(rig.fate(JobId.of(99))).isEqualTo("(n1:ncpus=2:mem=1gb)+(n2:ncpus=4)");
        assertThat(rig.allocations(JobId.of(99)).get(0).execHost()).isEqualTo("n1/1*2+n2/1*4");
        assertThat(rig.state().ledger().loadOf("n1").assigned("ncpus")).isEqualTo(6);
        rig.end(full);
        assertThat(rig.fate(rig.submit("ncpus=3"))).startsWith("Not Running");
    }

    @Test
    void aVnodeNamedAloneGetsTheJobsOwnChunk() {
        qrun("select=1:ncpus=2:arch=linux+1:ncpus=3", "n2+(n1)");

        assertThat(rig.fate(JobId.of(99))).isEqualTo("(n2:ncpus=2)+(n1:ncpus=3)");
    }

    @Test
    void anOvercommittedHostSharesTheGpusThatItHas() {
        rig.put(Samples.node("n1", "ncpus=4 ngpus=2"));
        rig.submit("select=1:ngpus=1");

        qrun("ncpus=1", "(n1:ngpus=2)");

        assertThat(rig.allocations(JobId.of(99)).get(0).slots().get(0).gpus()).containsExactly(0, 1);
    }

    @ParameterizedTest
    @CsvSource({
        "(n9:ncpus=1), 15062",
        "(n3:ncpus=1), 15044",
        "(n1:ncpus=1, 15089",
        "n1:ncpus=1), 15089",
        "'', 15089",
        "(n1:ncpus=1)+, 15089",
        "(n1:ncpus), 15089",
        "(n1:ncpus=1+n2:ncpus=1), 15089",
        "(n1)+(n2), 15089",
        "(n1:arch=linux), 15089",
        "(n1:ncpu=1), 15035",
        "(n1:ncpus=many), 15014",
        "(n1:ncpus=-1), 15014",
        "(n1:ncpus=1:ncpus=2), 15116",
        "(n1:ngpus=999999999999), 15302"
    })
    void badVnodesAreRefusedAndTakeNothing(String vnodes, int code) {
        rig.put(Samples.inState(Samples.node("n3", "ncpus=4"), false, false));

        Answer answer = SchedulerRig.answersOf(qrun("ncpus=1", vnodes)).get(0);

        assertThat(answer.code()).isEqualTo(code);
        assertThat(answer.advice()).isNotEmpty();
        assertThat(rig.state().ledger().holdings()).isEmpty();
    }

    private Outcome qrun(String request, @Nullable String vnodes) {
        return rig.ask(new SchedulerCommand.PlaceNow(Samples.candidate(99, request), vnodes));
    }
}
