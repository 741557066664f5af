package org.millrace.owner.stream;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.lang3.Range;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.millrace.model.Limits;
import org.millrace.model.error.PbsException;
import org.millrace.owner.Outcome;
import org.millrace.owner.Owner;
import org.millrace.owner.Shard;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Table;
import org.millrace.schemas.codec.UnreadableRecordException;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand.Tick;
import org.millrace.schemas.envelope.CommonEvent.Taken;
import org.millrace.schemas.envelope.CommonRow.LastInput;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.DeadLetter;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one shard in Kafka Streams: reads a command, decides, checks sizes, and only then writes. */
final class OwnerProcessor implements Processor<String, byte[], String, Outgoing> {
    private static final Logger LOG = LoggerFactory.getLogger(OwnerProcessor.class);
    private static final Duration DEADLINE_CHECK = Duration.ofMillis(100);
    /** A punctuation that is cancelled stays in Streams' queue until its time, so none is set far ahead. */
    private static final Duration LONGEST_SLEEP = Duration.ofMinutes(1);

    /** A tick that is lost, or fails, is not sent again sooner than this. */
    private static final Duration TICK_PATIENCE = Duration.ofSeconds(10);

    private final ShardId id;
    private final Wire wire;
    private final ProcessorContext<String, Outgoing> context;
    private final TopicPartition input;
    private final StreamStore store;
    private final Table<LastInput> lastInput;
    private final Shard<?> shard;
    private final LiveStores liveStores;
    private final Consumer<Taken> promises;
    private @Nullable Cancellable nextCheck;
    private @Nullable Cancellable endOfGathering;
    private boolean checkIsSoon;
    private Instant noTickBefore = Instant.EPOCH;

    OwnerProcessor(
            Owner<?> owner,
            ShardId id,
            Layout layout,
            Wire wire,
            LiveStores liveStores,
            Consumer<Taken> promises,
            ProcessorContext<String, Outgoing> context) {
        this.promises = promises;
        this.liveStores = liveStores;
        this.id = id;
        this.wire = wire;
        this.context = context;
        input = new TopicPartition(Topics.commands(id), id.number());
        store = new StreamStore(context.getStateStore(id.family()), wire.rows(owner.kind()));
        lastInput = new Table<>(store, "last-input", LastInput.class);
        shard = new Shard<>(owner, id, layout, store);
        checkSoon();
    }

    @Override
    public void process(Record<String, byte[]> record) {
        long offset = context.recordMetadata().orElseThrow().offset();
        // Kafka forgets the offsets of a group that has been away, so the store has the last word.
        if (offset > lastInput.get(Key.ALL).map(LastInput::offset).orElse(-1L)) {
            handle(record, offset, timeOf(record));
            lastInput.put(Key.ALL, new LastInput(offset));
            checkSoon();
            Gathering.ofThisThread().beginIfCrowded(System.nanoTime());
        }
        liveStores.serveNext(id, store::pageAfter);
        if (PolledBatch.endsWith(input, offset)) {
            store.flush();
        }
        commitIfBatchIsOver();
    }

    /** Never sooner: when commits are slow, a tick is due after each, and there would be one for every few commands. */
    private void commitIfBatchIsOver() {
        if (!PolledBatch.isOver()) {
            return;
        }
        Gathering gathering = Gathering.ofThisThread();
        Duration left = gathering.timeLeft(System.nanoTime()).orElse(Duration.ZERO);
        if (left.isZero()) {
            gathering.end();
            context.commit();
        } else if (endOfGathering == null) {
            endOfGathering =
                    context.schedule(left.plusMillis(1), PunctuationType.WALL_CLOCK_TIME, this::commitGathered);
        }
    }

    private void commitGathered(long nowMillis) {
        Objects.requireNonNull(endOfGathering).cancel();
        endOfGathering = null;
        if (Gathering.ofThisThread().timeLeft(System.nanoTime()).isPresent()) {
            commitIfBatchIsOver();
        }
    }

    /** Admission goes by the log's time, so that it decides the same again if a crash undoes a step that it has promised. */
    private Instant timeOf(Record<String, byte[]> record) {
        return Instant.ofEpochMilli(
                id.kind() == OwnerKind.ADMISSION ? record.timestamp() : context.currentSystemTimeMs());
    }

    private void handle(Record<String, byte[]> record, long offset, Instant now) {
        EncodedOutcome encoded = decide(record.value(), now);
        encoded.writeTo(store);
        encoded.records().forEach(outgoing -> context.forward(outgoing.withTimestamp(now.toEpochMilli())));
        String failure = encoded.failure();
        if (failure != null) {
            LOG.error("Command {} of {} is now a dead letter: {}", offset, id, failure);
            byte[] kept = record.value() == null || record.value().length > Limits.RECORD_BYTES
                    ? new byte[0]
                    : record.value();
            String key = Objects.toString(record.key(), "");
            DeadLetter letter = new DeadLetter(
                    now,
                    input.topic(),
                    input.partition(),
                    offset,
                    key.substring(0, Math.min(key.length(), 255)),
                    kept,
                    failure);
            context.forward(new Record<>(
                    id.toString(),
                    new Outgoing(Topics.DEAD_LETTERS, 0, wire.deadLetters().encode(letter)),
                    now.toEpochMilli()));
        }
    }

    private EncodedOutcome decide(byte[] value, Instant now) {
        CommandRecord command;
        try {
            command = wire.commands(id).decode(value);
        } catch (UnreadableRecordException unreadable) {
            return encode(
                    shard.unreadable(wire.originOf(value).orElse(null), now, String.valueOf(unreadable.getMessage())));
        }
        if (Gathering.bringsJob(command.command())) {
            Gathering.ofThisThread().noteArrival(System.nanoTime());
        }
        Outcome outcome = shard.handle(command, now);
        try {
            EncodedOutcome encoded = encode(outcome);
            if (command.command() instanceof Tick && outcome.failure() == null) {
                noTickBefore = now;
            }
            for (EventRecord event : outcome.events()) {
                if (event.event() instanceof Taken taken && taken.promised() != null) {
                    promises.accept(taken);
                }
            }
            return encoded;
        } catch (PbsException unwritable) {
            return encode(shard.retract(command, now, unwritable));
        }
    }

    private EncodedOutcome encode(Outcome outcome) {
        return EncodedOutcome.of(outcome, id, wire);
    }

    private void checkSoon() {
        if (!checkIsSoon) {
            checkIsSoon = true;
            checkAfter(DEADLINE_CHECK);
        }
    }

    /** Streams commits a transaction after every punctuation, so an idle shard must not have a regular one. */
    private void checkAfter(@Nullable Duration wait) {
        if (nextCheck != null) {
            nextCheck.cancel();
        }
        nextCheck = wait == null
                ? null
                : context.schedule(
                        Range.of(DEADLINE_CHECK, LONGEST_SLEEP).fit(wait),
                        PunctuationType.WALL_CLOCK_TIME,
                        this::postTickIfDue);
    }

    private void postTickIfDue(long nowMillis) {
        Optional<Instant> deadline = shard.nextDeadline();
        Instant now = Instant.ofEpochMilli(nowMillis);
        if (deadline.filter(due -> !due.isAfter(now)).isPresent() && !now.isBefore(noTickBefore)) {
            noTickBefore = now.plus(TICK_PATIENCE);
            byte[] tick = wire.commands(id).encode(new CommandRecord(null, true, new Tick()));
            context.forward(
                    new Record<>(id.toString(), new Outgoing(input.topic(), input.partition(), tick), nowMillis));
            commitIfBatchIsOver();
        }
        checkIsSoon = false;
        checkAfter(deadline.map(due -> Duration.between(now, due.isAfter(noTickBefore) ? due : noTickBefore))
                .orElse(null));
    }

    @Override
    public void close() {
        PolledBatch.forget(input);
        Gathering.ofThisThread().end();
    }
}
