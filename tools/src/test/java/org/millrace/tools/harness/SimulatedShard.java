package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import org.millrace.model.Limits;
import org.millrace.owner.Outcome;
import org.millrace.owner.Owner;
import org.millrace.owner.Shard;
import org.millrace.owner.table.MemoryStore;
import org.millrace.schemas.codec.WireFormat;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.RowRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Wire;

/** A real shard with lists for its two Kafka partitions. All that it reads and writes passes through the real codec. */
final class SimulatedShard {
    private record Appended(byte[] command, Instant at) {}

    private final Owner<?> owner;
    private final ShardId id;
    private final Layout layout;
    private final Wire wire;
    private final MemoryStore store = new MemoryStore();
    private final Deque<Appended> input = new ArrayDeque<>();
    private final List<EventRecord> events = new ArrayList<>();
    private Shard<?> shard;

    SimulatedShard(Owner<?> owner, ShardId id, Layout layout, Wire wire) {
        this.owner = owner;
        this.id = id;
        this.layout = layout;
        this.wire = wire;
        restart();
    }

    ShardId id() {
        return id;
    }

    void append(CommandRecord command, Instant now) {
        input.add(new Appended(fitting(wire.commands(id).encode(command)), now));
    }

    boolean hasInput() {
        return !input.isEmpty();
    }

    /** Decides the next command and commits. */
    Outcome step(Instant now) {
        Outcome outcome = decide(input.remove(), now);
        WireFormat<RowRecord> rows = wire.rows(id.kind());
        outcome.writes()
                .forEach((key, row) -> row.ifPresentOrElse(
                        value -> store.put(
                                key,
                                rows.decode(fitting(rows.encode(new RowRecord(value))))
                                        .row()),
                        () -> store.remove(key)));
        outcome.events()
                .forEach(event -> events.add(
                        wire.events(id).decode(fitting(wire.events(id).encode(event)))));
        return outcome;
    }

    /** Decides the next command and dies before the commit, so the command comes again. */
    Outcome crashInStep(Instant now) {
        Outcome undone = decide(input.element(), now);
        restart();
        return undone;
    }

    /** Admission goes by the log's time, as it does in a stream. */
    private Outcome decide(Appended next, Instant now) {
        CommandRecord command = wire.commands(id).decode(next.command());
        Outcome outcome = shard.handle(command, id.equals(ShardId.ADMISSION) ? next.at() : now);
        assertThat(outcome.failure()).as("dead letter at %s: %s", id, command).isNull();
        return outcome;
    }

    void restart() {
        shard = new Shard<>(owner, id, layout, store);
    }

    Optional<Instant> nextDeadline() {
        return shard.nextDeadline();
    }

    List<EventRecord> events() {
        return events;
    }

    SortedMap<String, Row> rows() {
        return store.rows();
    }

    private static byte[] fitting(byte[] record) {
        assertThat(record.length).isLessThanOrEqualTo(Limits.RECORD_BYTES);
        return record;
    }
}
