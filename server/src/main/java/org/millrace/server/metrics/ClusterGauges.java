package org.millrace.server.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.millrace.projections.ReadModel;
import org.millrace.projections.load.Loads;
import org.millrace.schemas.node.Node;

/** The jobs and nodes of the whole cluster, which every server reports alike. No job is visited to count them. */
final class ClusterGauges {
    private final ReadModel model;
    private final MultiGauge jobs;
    private final MultiGauge nodes;
    private final MultiGauge cpus;

    ClusterGauges(ReadModel model, MeterRegistry registry) {
        this.model = model;
        jobs = MultiGauge.builder("millrace.jobs")
                .description("Unfinished jobs")
                .register(registry);
        nodes = MultiGauge.builder("millrace.nodes").description("Vnodes").register(registry);
        cpus = MultiGauge.builder("millrace.cpus")
                .description("CPUs on vnodes that are up, and those that jobs hold")
                .register(registry);
    }

    void refresh() {
        Loads loads = model.loads();
        List<MultiGauge.Row<?>> byQueue = new ArrayList<>();
        loads.queues()
                .forEach((queue, load) -> load.states()
                        .byName()
                        .forEach((state, count) ->
                                byQueue.add(MultiGauge.Row.of(Tags.of("queue", queue, "state", state), count))));
        jobs.register(byQueue, true);

        Map<String, Long> states = new TreeMap<>(Map.of("up", 0L, "down", 0L, "offline", 0L));
        long available = 0;
        long assigned = 0;
        for (Node node : model.nodes()) {
            String state = node.offline() ? "offline" : node.up() ? "up" : "down";
            states.merge(state, 1L, Long::sum);
            if (state.equals("up")) {
                available += Long.parseLong(node.attributes().getOrDefault("resources_available.ncpus", "0"));
            }
            assigned += loads.ofVnode(node.name()).assigned().of("ncpus");
        }
        show(nodes, states);
        show(cpus, Map.of("available", available, "assigned", assigned));
    }

    private static void show(MultiGauge gauge, Map<String, Long> byState) {
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        byState.forEach((state, count) -> rows.add(MultiGauge.Row.of(Tags.of("state", state), count)));
        gauge.register(rows, true);
    }
}
