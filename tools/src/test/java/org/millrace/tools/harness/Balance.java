package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerRow;

/** Checks that what is assigned is what running jobs have plus what suspended ones retained, and that it all fits. */
final class Balance {
    private static final List<String> COUNTED = List.of("ncpus", "mem", "ngpus", "lic");
    private static final Pattern SLOT = Pattern.compile("(\\w+)((?::\\w+=\\w+)+)");

    private final SimulatedCluster cluster;
    private final Map<String, Long> capacity;
    private final Map<ShardId, Integer> read = new HashMap<>();

    /** The jobs whose last suspension is not over. One that is being deleted no longer shows as suspended. */
    private final Set<String> suspended = new HashSet<>();

    Balance(SimulatedCluster cluster, long licences) {
        this.cluster = cluster;
        capacity = Map.of(
                "ncpus", (long) FakeAgent.CPUS, "ngpus", (long) FakeAgent.GPUS, "mem", 8L << 30, "lic", licences);
    }

    void check() {
        if (!followEvents()) {
            return;
        }
        Map<String, Long> held = held();
        assertThat(assigned()).isEqualTo(held);
        held.forEach((what, amount) -> {
            if (what.startsWith("node ") || what.equals("server lic")) {
                assertThat(amount).as(what).isLessThanOrEqualTo(capacity.get(what.replaceFirst(".* ", "")));
            }
        });
    }

    /** Holds only while no message is on its way, and no suspended job is being ended. */
    void checkLedger() {
        check();
        Map<String, Long> inLedger = new TreeMap<>();
        for (SimulatedShard shard : cluster.shards()) {
            for (Row row : shard.rows().values()) {
                if (row instanceof SchedulerRow.LedgerEntry entry
                        && !entry.holding().isTentative()) {
                    Holding holding = entry.holding();
                    holding.allocation()
                            .slots()
                            .forEach(slot -> holding.held(slot)
                                    .forEach(amount ->
                                            add(inLedger, "node " + slot.vnode(), amount.resource(), amount.amount())));
                }
            }
        }
        Map<String, Long> onNodes = assigned();
        onNodes.keySet().removeIf(what -> !what.startsWith("node "));
        assertThat(inLedger).isEqualTo(onNodes);
    }

    Map<String, Long> assigned() {
        Map<String, Long> assigned = new TreeMap<>();
        for (ObjectKind kind : List.of(ObjectKind.NODE, ObjectKind.QUEUE, ObjectKind.SERVER)) {
            for (Status object : cluster.truth()
                    .query(Query.all(kind).showing(List.of("resources_assigned")), SimulatedCluster.ROOT)
                    .orThrow()) {
                String place = kind.attributes().noun() + (kind == ObjectKind.SERVER ? "" : " " + object.name());
                COUNTED.forEach(
                        resource -> add(assigned, place, resource, amount(object, "resources_assigned." + resource)));
            }
        }
        return assigned;
    }

    private Map<String, Long> held() {
        Map<String, Long> held = new TreeMap<>();
        for (Status job : jobs()) {
            assertThat(suspended.contains(job.name()) ? "SE" : "RE")
                    .contains(job.get("job_state").orElseThrow());
            if (suspended.contains(job.name()) && job.get("resources_released").isEmpty()) {
                continue;
            }
            addSlots(held, job.get("exec_vnode").orElseThrow(), 1);
            addSlots(held, job.get("resources_released").orElse(""), -1);
            for (String resource : COUNTED) {
                long amount =
                        amount(job, "Resource_List." + resource) - amount(job, "resource_released_list." + resource);
                add(held, "queue " + job.get("queue").orElseThrow(), resource, amount);
                add(held, "server", resource, amount);
            }
        }
        return held;
    }

    private List<Status> jobs() {
        Query query = Query.all(ObjectKind.JOB)
                .with(Query.Option.SUBJOBS)
                .where(Criterion.is("job_state", "RSE"))
                .showing(List.of(
                        "job_state",
                        "queue",
                        "exec_vnode",
                        "Resource_List",
                        "resources_released",
                        "resource_released_list"));
        return cluster.truth().query(query, SimulatedCluster.ROOT).orThrow().stream()
                .filter(job -> job.get("exec_vnode").isPresent())
                .toList();
    }

    /** False if nothing has happened to a job since the last call. */
    private boolean followEvents() {
        boolean any = false;
        for (SimulatedShard shard : cluster.shards()) {
            List<EventRecord> events = shard.events();
            for (EventRecord record : events.subList(read.getOrDefault(shard.id(), 0), events.size())) {
                if (record.event() instanceof JobEvent.OfJob event) {
                    follow(event);
                    any = true;
                }
            }
            read.put(shard.id(), events.size());
        }
        return any;
    }

    private void follow(JobEvent.OfJob event) {
        if (event instanceof JobEvent.Suspended) {
            suspended.add(event.job().at("head"));
        } else if (event instanceof JobEvent.Resumed
                || event instanceof JobEvent.Requeued
                || event instanceof JobEvent.Finished) {
            suspended.remove(event.job().at("head"));
        }
    }

    private static void addSlots(Map<String, Long> sums, String vnodes, int sign) {
        SLOT.matcher(vnodes).results().forEach(slot -> {
            for (String term : slot.group(2).substring(1).split(":")) {
                String[] parts = term.split("=");
                add(sums, "node " + slot.group(1), parts[0], sign * ValueType.SIZE.amount(parts[1]));
            }
        });
    }

    private static long amount(Status object, String attribute) {
        return object.get(attribute).map(ValueType.SIZE::amount).orElse(0L);
    }

    private static void add(Map<String, Long> sums, String place, String resource, long amount) {
        String key = place + " " + resource;
        sums.merge(key, amount, Long::sum);
        sums.remove(key, 0L);
    }
}
