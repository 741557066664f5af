package org.millrace.scheduler.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.owner.table.MemoryStore;
import org.millrace.scheduler.Samples;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.supply.NodeRank;
import org.millrace.schemas.codec.RecordCodec;
import org.millrace.schemas.scheduler.Allocation;

class NumberingTest {

    @ParameterizedTest
    @CsvSource({"n1, n1, 10000", "node1-with-a-27-letter-name, node1-with-a-27-letter-name, 10000", "v1, héte, 3"})
    void theEstimateIsNoLessThanTheEncodedSize(String vnode, String host, int chunks) {
        Ledger ledger = new Ledger(new MemoryStore());
        ledger.put(Samples.vnode(vnode, host, "ncpus=10000 mem=1pb"));
        Allocation allocation = new Placer(ledger, Samples.CATALOG, NodeRank.BY_PRIORITY)
                .place("pbs-default", Samples.candidate(1, "select=" + chunks + ":ncpus=1:mem=1gb"), 0)
                .orElseThrow();
        ByteArrayOutputStream encoded = new ByteArrayOutputStream();

        new RecordCodec<>(Allocation.class, "Allocation", Map.of()).write(allocation, encoded);

        assertThat((long) encoded.size()).isLessThanOrEqualTo(Numbering.bytes(allocation));
    }
}
