package org.millrace.scheduler.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.Limits;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Place;
import org.millrace.owner.table.MemoryStore;
import org.millrace.scheduler.Samples;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.policy.WaitComments;
import org.millrace.scheduler.supply.NodeRank;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.WaitReason;
import org.millrace.schemas.scheduler.WaitReason.Exclusion;

class PlacerTest {
    private final Ledger ledger = new Ledger(new MemoryStore());

    @Test
    void chunksGoToTheFirstNodesWithRoomAndTakeTheLowestPositions() {
        addNodes(4, "ncpus=4 mem=8gb");

        assertThat(start("select=3:ncpus=1 place=pack").execHost()).isEqualTo("n1/0+n1/1+n1/2");
        assertThat(start("select=3:ncpus=1 place=scatter").execHost()).isEqualTo("n1/3+n2/0+n3/0");
        assertThat(start("select=1:ncpus=1 place=excl").execHost()).isEqualTo("n4/0");
        assertThat(start("select=1:ncpus=2:mem=6gb+2:ncpus=1:mem=3gb").execVnode())
                .isEqualTo("(n2:ncpus=2:mem=6291456kb)+(n3:ncpus=1:mem=3145728kb)+(n3:ncpus=1:mem=3145728kb)");
        assertThat(start("select=2:ncpus=1 place=vscatter").execHost()).isEqualTo("n2/2+n3/3");
    }

    @Test
    void positionsAndGpusAreNumberedByHostAndUsedAgain() {
        ledger.put(Samples.vnode("v1", "big", "ncpus=2 ngpus=2"));
        ledger.put(Samples.vnode("v2", "big", "ncpus=2 ngpus=2"));
        Allocation first = start("select=1:ngpus=1");
        Allocation second = start("select=1:ngpus=2");
        ledger.remove(ledger.holding(first.id()).orElseThrow());
        Allocation third = start("select=1:ngpus=2");

        assertThat(second.slots()).containsExactly(new Allocation.Slot("v2", "big", 0, 0, 1, List.of(1, 2)));
        assertThat(third.slots()).containsExactly(new Allocation.Slot("v1", "big", 0, 0, 0, List.of(0, 3)));
    }

    @Test
    void nodesAreRankedByPriorityThenByAge() {
        ledger.put(Samples.node("b2", "ncpus=1"));
        ledger.put(Samples.node("a3", "ncpus=1"));
        ledger.put(Samples.node("c1", "ncpus=1 Priority=-1"));
        ledger.put(Samples.node("d4", "ncpus=1 Priority=5"));

        assertThat(start("select=4").execHost()).isEqualTo("d4/0+b2/0+a3/0+c1/0");
    }

    @ParameterizedTest
    @CsvSource({
        "select=1:ncpus=3:mem=3gb, (v1:ncpus=2:mem=1048576kb+v2:ncpus=1:mem=2097152kb)",
        "select=1:ncpus=1:mem=3gb, (v2:ncpus=1:mem=3145728kb)",
        "select=2:ncpus=1 place=vscatter, (v1:ncpus=1)+(v2:ncpus=1)",
        "select=2:ncpus=1 place=scatter, (v1:ncpus=1)+(n3:ncpus=1)",
        "select=2:ncpus=2 place=pack, (v1:ncpus=2)+(v2:ncpus=2)",
        "select=3:ncpus=2 place=pack, (n3:ncpus=2)+(n3:ncpus=2)+(n3:ncpus=2)",
        "select=1:ncpus=5, (n3:ncpus=5)",
        "select=1:ncpus=1:vnode=v2, (v2:ncpus=1)",
        "select=1:ncpus=1:mpiprocs=4:ompthreads=2, (v1:ncpus=1)",
        "select=1:ncpus=1:vmem=1gb, (v1:ncpus=1:vmem=1048576kb)",
        "select=1:ncpus=1+1:ncpus=4:host=big, (n3:ncpus=1)+(v1:ncpus=2+v2:ncpus=2)"
    })
    void aHostMayHaveSeveralVnodes(String request, String execVnode) {
        ledger.put(Samples.vnode("v1", "big", "ncpus=2 mem=1gb"));
        ledger.put(Samples.vnode("v2", "big", "ncpus=2 mem=4gb"));
        ledger.put(Samples.node("n3", "ncpus=8 mem=8gb"));

        assertThat(start(request).execVnode()).isEqualTo(execVnode);
    }

    @ParameterizedTest
    @CsvSource({
        "default_shared, free, free, v1",
        "default_shared, excl, free, v2",
        "default_shared, free, excl, v2",
        "default_shared, exclhost, free, n3",
        "default_shared, free, exclhost, n3",
        "default_excl, free, shared, v2",
        "default_excl, shared, shared, v1",
        "default_exclhost, free, shared, n3",
        "default_exclhost, excl, shared, v2",
        "force_excl, shared, shared, v2",
        "force_exclhost, shared, shared, n3",
        "ignore_excl, exclhost, excl, v1"
    })
    void placeAndSharingDecideWhatAJobHasToItself(String sharing, String first, String second, String vnode) {
        ledger.put(Samples.vnode("v1", "big", "ncpus=2 sharing=" + sharing));
        ledger.put(Samples.vnode("v2", "big", "ncpus=2 sharing=" + sharing));
        ledger.put(Samples.node("n3", "ncpus=2"));
        start("select=1 place=" + first);

        assertThat(start("select=1 place=" + second).slots().get(0).vnode()).isEqualTo(vnode);
    }

    @Test
    void aResourceOfTheFirstVnodeIsTakenOnlyThere() {
        ledger.put(Samples.node("n1", "ncpus=1"));
        ledger.put(Samples.node("n2", "ncpus=1 dongles=1"));

        assertThat(start("select=2:ncpus=1:dongles=1").execVnode()).isEqualTo("(n2:ncpus=1:dongles=1)+(n1:ncpus=1)");
    }

    @Test
    void aQueueAndItsVnodesKeepToEachOther() {
        ledger.put(Samples.node("n1", "ncpus=1 queue=gpu"));
        ledger.put(Samples.node("n2", "ncpus=4"));
        Tally.Holder tied = Samples.holder("gpu", "bob");

        assertThat(start("select=1").execHost()).isEqualTo("n2/0");
        assertThat(placer().place("p", Samples.candidate(JobId.of(1), tied, "select=1"), 0))
                .map(Allocation::execHost)
                .contains("n1/0");
        assertThat(placer().place("p", Samples.candidate(JobId.of(1), tied, "select=2"), 0))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select=1:ncpus=64              | Can Never Run: Insufficient amount of resource: ncpus (R: 64 A: 3 T: 4)
            select=1:mem=1tb               | Can Never Run: Insufficient amount of resource: mem (R: 1tb A: 8gb T: 8gb)
            select=1:ngpus=1               | Can Never Run: Insufficient amount of resource: ngpus (R: 1 A: 0 T: 0)
            select=4:ncpus=4               | Can Never Run: Insufficient amount of resource: ncpus (R: 16 A: 9 T: 12)
            select=4:ncpus=3               | Can Never Run: Insufficient amount of resource: ncpus (R: 12 A: 9 T: 9)
            select=2:ncpus=3 place=pack    | Can Never Run: Insufficient amount of resource: ncpus (R: 6 A: 3 T: 4)
            select=4:ncpus=1 place=scatter | Can Never Run: Not enough total nodes available (R: 4 A: 3 T: 3)
            select=1:host=n9               | Can Never Run: Insufficient amount of resource: host (n9 != n1,n2,n3)
            select=1:arch=vax              | Can Never Run: Insufficient amount of resource: arch (vax != unset)
            select=1:fast=true             | Can Never Run: Insufficient amount of resource: fast (True != False)
            select=1:gen=3                 | Can Never Run: Insufficient amount of resource: gen (R: 3 A: 2 T: 2)
            select=3:ncpus=4               | Not Running: Insufficient amount of resource: ncpus (R: 12 A: 9 T: 12)
            select=1:ncpus=4               | Not Running: Insufficient amount of resource: ncpus (R: 4 A: 3 T: 4)
            select=4:ncpus=2               | Not Running: Insufficient amount of resource: ncpus (R: 8 A: 6 T: 12)
            select=1 place=excl            | Not Running: Not enough free nodes available
            """)
    void aRequestThatDoesNotFitSaysWhatItLacks(String request, String comment) {
        addNodes(3, "ncpus=4 mem=8gb gen=2");
        start("select=3:ncpus=1 place=scatter");

        assertThat(WaitComments.of(reason(request))).isEqualTo(comment);
    }

    @Test
    void aClusterWithoutNodesSaysSo() {
        assertThat(WaitComments.of(reason("select=1:ncpus=1"))).endsWith("ncpus (R: 1 A: 0 T: 0)");
    }

    @Test
    void aReasonCountsTheVnodesThatEachConstraintRemoved() {
        addNodes(6, "ncpus=1 rack=left");
        ledger.put(Samples.node("n1", "ncpus=2 rack=right"));
        ledger.put(Samples.node("n2", "ncpus=2 rack=left queue=gpu"));
        ledger.put(Samples.inState(Samples.node("n3", "ncpus=2 rack=left"), false, false));

        assertThat(reason("select=1:ncpus=2:rack=left").exclusions())
                .containsExactly(
                        new Exclusion("queue", 1),
                        new Exclusion("rack", 1),
                        new Exclusion("state", 1),
                        new Exclusion("ncpus", 3));
    }

    @Test
    void theLargestRequestIsPlaced() {
        addNodes(2500, "ncpus=4");

        assertThat(start("select=" + Limits.CHUNKS + ":ncpus=1").slots()).hasSize(Limits.CHUNKS);
    }

    @Test
    void aPlacementThatFitsNoRecordCanNeverRun() {
        ledger.put(Samples.node("n1" + "x".repeat(60), "ncpus=10000"));
        ledger.put(Samples.node("n2", "ncpus=1 ngpus=999999999999"));

        assertThat(List.of(reason("select=10000:ncpus=1"), reason("select=1:ngpus=999999999999")))
                .allMatch(reason -> reason.never() && reason.rule() == WaitReason.Rule.PLACEMENT_TOO_LARGE);
    }

    private void addNodes(int count, String attributes) {
        IntStream.rangeClosed(1, count).forEach(number -> ledger.put(Samples.node("n" + number, attributes)));
    }

    private Placer placer() {
        return new Placer(ledger, Samples.CATALOG, NodeRank.BY_PRIORITY);
    }

    private WaitReason reason(String request) {
        return placer().obstacle("p", Samples.candidate(1, request), 0).orElseThrow();
    }

    private Allocation start(String request) {
        Candidate job = Samples.candidate(1, request);
        Allocation allocation = placer().place("p", job, 0).orElseThrow();
        Place.Sharing sharing = job.requests().get(0).place().sharing();
        ledger.put(
                new Holding(
                        allocation,
                        job.job(),
                        1,
                        job.holder(),
                        new TreeMap<>(),
                        sharing,
                        false,
                        Holding.GrantState.NONE,
                        null),
                Instant.EPOCH);
        return allocation;
    }
}
