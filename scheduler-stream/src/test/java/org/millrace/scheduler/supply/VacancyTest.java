package org.millrace.scheduler.supply;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.millrace.owner.table.MemoryStore;
import org.millrace.scheduler.Samples;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.schemas.node.Node;

class VacancyTest {
    private final Ledger ledger = new Ledger(new MemoryStore());

    @Test
    void aHostsVnodesAreAdjacentWhereItsBestOneRanks() {
        Topology topology = new Topology(
                List.of(
                        Samples.vnode("v1", "big", ""),
                        Samples.node("n2", ""),
                        Samples.vnode("v3", "big", "Priority=1")),
                NodeRank.BY_PRIORITY);

        assertThat(IntStream.range(0, 3).mapToObj(topology::vnode).map(Node::name))
                .containsExactly("v3", "v1", "n2");
        assertThat(topology.endOf(0)).isEqualTo(2);
    }

    @Test
    void followsTheLedgerWithoutANewLayout() {
        Node first = Samples.node("n1", "ncpus=4");
        ledger.put(first);
        ledger.put(Samples.node("n2", "ncpus=1"));
        ledger.put(Samples.node("n3", "ncpus=2"));
        Capacity capacity = new Capacity(new Topology(ledger.nodes(), NodeRank.BY_PRIORITY), Samples.CATALOG);
        Vacancy vacancy = new Vacancy(ledger, capacity);
        long layout = ledger.layoutVersion();
        assertThat(vacancy.levels("ncpus").total()).isEqualTo(7);

        ledger.put(Samples.inState(first, true, true));
        vacancy.catchUp();

        assertThat(ledger.layoutVersion()).isEqualTo(layout);
        assertThat(vacancy.levels("ncpus").total()).isEqualTo(3);
        assertThat(vacancy.levels("ncpus").nextHostWith(2, 0)).isEqualTo(2);
        assertThat(vacancy.levels("ncpus").nextHostWith(3, 0)).isEqualTo(-1);
        assertThat(capacity.levels("ncpus").total()).isEqualTo(7);
    }

    @Test
    void hugeAmountsDoNotWrapRound() {
        assertThat(Levels.sum(Long.MAX_VALUE - 1, 5)).isEqualTo(Long.MAX_VALUE);
        assertThat(Levels.product(1L << 61, 10_000)).isEqualTo(Long.MAX_VALUE);
    }
}
