package org.millrace.tools.scale;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.server.replay.NoServer;

/**
 * Measures what each owner spends on a node, a submission and a job's end. It counts processor time, with no Kafka and
 * no RocksDB. It is not part of the build; docs/capacity.md has the command.
 */
class OwnerCostBenchmark {
    private static final int JOBS = Integer.getInteger("jobs", 100_000);
    private static final int NODES = Integer.getInteger("nodes", 10_000);

    private final MeteredOwners owners = new MeteredOwners();
    private final ReadModel model = new ReadModel(MeteredOwners.LAYOUT, new NoServer());

    @Test
    void costs() {
        follow(owners.takeMeters());
        System.out.println("each            owner      decide_us project_us written_bytes");
        measure("node", NODES, owners::addNode);
        IntStream.range(0, NODES).forEach(job -> owners.submit());
        follow(owners.takeMeters());
        assertThat(owners.running).hasSize(NODES);
        measure("waiting job", JOBS, owners::submit);
        measure("end and start", JOBS / 2, owners::endOne);
        assertThat(owners.running).hasSize(NODES);
    }

    private void measure(String what, int count, Runnable step) {
        IntStream.range(0, count).forEach(each -> step.run());
        owners.takeMeters().forEach((kind, meter) -> {
            long began = MeteredOwners.THREADS.getCurrentThreadCpuTime();
            follow(Map.of(kind, meter));
            long projecting = MeteredOwners.THREADS.getCurrentThreadCpuTime() - began;
            System.out.printf(
                    "%-15s %-10s %9.1f %10.1f %13d%n",
                    what,
                    kind.label(),
                    meter.nanos / 1e3 / count,
                    projecting / 1e3 / count,
                    meter.writtenBytes / count);
        });
    }

    private void follow(Map<OwnerKind, MeteredOwners.Meter> meters) {
        meters.values()
                .forEach(meter -> meter.events.forEach(event -> model.apply(
                        event.shard(), owners.wire.events(event.shard()).decode(event.bytes()))));
    }
}
