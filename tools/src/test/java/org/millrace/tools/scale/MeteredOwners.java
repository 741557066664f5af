package org.millrace.tools.scale;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.UUID;
import org.millrace.model.access.Identity;
import org.millrace.owner.MemoryShard;
import org.millrace.owner.Outcome;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.RowRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.registry.MemoryRegistry;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.Owners;
import org.millrace.server.payload.Payloads;

/** The real owners on one thread, with no Kafka, and what each kind has spent and written. */
final class MeteredOwners {
    static final Identity USER = new Identity("ada", "head", List.of("staff"));
    static final Layout LAYOUT = Layout.DEFAULT;
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    @SuppressWarnings("ArrayRecordComponent") // They are not compared.
    record StoredEvent(ShardId shard, byte[] bytes) {}

    /** What one kind of owner has cost. */
    static final class Meter {
        long nanos;
        long writtenBytes;
        final List<StoredEvent> events = new ArrayList<>();
    }

    final Wire wire = new Wire(new MemoryRegistry());
    final Queue<RunId> running = new ArrayDeque<>();
    private final Map<RunId, String> hosts = new HashMap<>();
    private final Map<ShardId, MemoryShard<?>> shards = new HashMap<>();
    private final Queue<Outcome.Message> messages = new ArrayDeque<>();
    private Map<OwnerKind, Meter> meters = new EnumMap<>(OwnerKind.class);
    private Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    private int nodes;
    private int jobs;

    MeteredOwners() {
        LAYOUT.allShards().forEach(id -> shards.put(id, new MemoryShard<>(Owners.of(id.kind()), id, LAYOUT)));
        decide(Address.ADMISSION, new CommandRecord(origin(), true, new AdmissionCommand.Initialize("head")));
    }

    /** All since the last call. */
    Map<OwnerKind, Meter> takeMeters() {
        Map<OwnerKind, Meter> taken = meters;
        meters = new EnumMap<>(OwnerKind.class);
        return taken;
    }

    /** It has room for one job. */
    void addNode() {
        String name = "n" + nodes++;
        HostReport report =
                new HostReport(name, "boot", "spool", 64, new TreeMap<>(Map.of("ncpus", "64", "mem", "256gb")));
        decide(Address.node(name), new CommandRecord(null, true, new NodeCommand.AgentHeard(name, report, true)));
    }

    /** Each has a name of its own, and one of a hundred walltimes. */
    void submit() {
        Origin origin = origin();
        AdmissionCommand.Submit submit = new AdmissionCommand.Submit(
                new TreeMap<>(Map.of("Job_Name", "job-" + jobs)),
                List.of(new TreeMap<>(
                        Map.of("ncpus", "64", "mem", "1gb", "walltime", Integer.toString(3600 + jobs++ % 100)))),
                "/home/ada/experiments",
                Payloads.newName(USER.user(), origin.requestId()));
        decide(Address.ADMISSION, new CommandRecord(origin, false, submit));
    }

    /** Ends the oldest run, which lets a waiting job start. */
    void endOne() {
        RunId run = running.remove();
        RunEnd end = new RunEnd(run, RunEnd.Outcome.EXITED, 0, now, new Usage(1, 10, 5, 2048, 4096), true, "");
        decide(
                Address.job(run.job().number()),
                new CommandRecord(null, true, new JobCommand.EndRun(hosts.remove(run), end)));
    }

    private Origin origin() {
        return new Origin(USER, UUID.randomUUID().toString(), now.plusSeconds(60));
    }

    private void decide(Address to, CommandRecord command) {
        now = now.plusMillis(1);
        messages.add(new Outcome.Message(LAYOUT.shardOf(to), to.key(), command));
        while (!messages.isEmpty()) {
            deliver(messages.remove());
        }
    }

    /** As in a stream, the command is decoded, and all that it leads to is encoded. */
    private void deliver(Outcome.Message message) {
        ShardId shard = message.to();
        Meter meter = meters.computeIfAbsent(shard.kind(), kind -> new Meter());
        long began = THREADS.getCurrentThreadCpuTime();
        byte[] command = wire.commands(shard).encode(message.record());
        Outcome outcome = shards.get(shard).handle(wire.commands(shard).decode(command), now);
        meter.writtenBytes += command.length;
        for (EventRecord event : outcome.events()) {
            byte[] bytes = wire.events(shard).encode(event);
            meter.events.add(new StoredEvent(shard, bytes));
            meter.writtenBytes += bytes.length;
        }
        outcome.writes()
                .forEach((key, row) -> meter.writtenBytes += key.length()
                        + row.map(value -> wire.rows(shard.kind()).encode(new RowRecord(value)).length)
                                .orElse(0));
        meter.nanos += THREADS.getCurrentThreadCpuTime() - began;
        assertThat(outcome.failure()).isNull();
        messages.addAll(outcome.messages());
        outcome.events().forEach(this::noteStart);
    }

    private void noteStart(EventRecord event) {
        if (event.event() instanceof JobEvent.Started started) {
            RunId run = new RunId(started.job(), started.runVersion());
            running.add(run);
            hosts.put(run, started.allocation().firstHost());
        }
    }
}
