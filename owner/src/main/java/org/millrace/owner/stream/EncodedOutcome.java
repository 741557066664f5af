package org.millrace.owner.stream;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.millrace.model.Limits;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Outcome;
import org.millrace.schemas.codec.WireFormat;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.RowRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.registry.RegistryUnavailableException;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;

/** An outcome as bytes, every one of which is known to fit. */
record EncodedOutcome(
        List<Record<String, Outgoing>> records,
        List<Write> writes,
        @Nullable String failure) {
    /** A null row removes the key. */
    record Write(String key, @Nullable Row row, byte[] bytes) {}

    /** @throws PbsException if a part of the outcome cannot be written */
    static EncodedOutcome of(Outcome outcome, ShardId shard, Wire wire) {
        List<Record<String, Outgoing>> records = new ArrayList<>();
        for (EventRecord event : outcome.events()) {
            byte[] bytes = encode(wire.events(shard), event, event.event());
            records.add(
                    new Record<>(keyOf(event, shard), new Outgoing(Topics.events(shard), shard.number(), bytes), 0));
        }
        for (Outcome.Message message : outcome.messages()) {
            ShardId to = message.to();
            byte[] bytes =
                    encode(wire.commands(to), message.record(), message.record().command());
            records.add(new Record<>(message.key(), new Outgoing(Topics.commands(to), to.number(), bytes), 0));
        }
        List<Write> writes = new ArrayList<>();
        outcome.writes()
                .forEach((key, row) -> writes.add(new Write(
                        fitting(key),
                        row.orElse(null),
                        row.map(value -> encode(wire.rows(shard.kind()), new RowRecord(value), value))
                                .orElse(new byte[0]))));
        return new EncodedOutcome(records, writes, outcome.failure());
    }

    /** A key goes to Kafka with its row, and a write that Kafka refuses would stop the stream. */
    private static String fitting(String key) {
        if (key.length() > Limits.RECORD_BYTES / 2) {
            throw PbsError.TOO_LARGE
                    .exception()
                    .advising("it would be filed under a key of " + key.length() + " bytes");
        }
        return key;
    }

    private static String keyOf(EventRecord event, ShardId shard) {
        return event.event() instanceof JobEvent.OfJob ofJob
                ? Long.toString(ofJob.job().number())
                : shard.toString();
    }

    private static <T> byte[] encode(WireFormat<T> format, T record, Object content) {
        String name = content.getClass().getSimpleName();
        byte[] bytes;
        try {
            bytes = format.encode(record);
        } catch (RegistryUnavailableException passing) {
            throw passing;
        } catch (RuntimeException fault) {
            throw PbsError.INTERNAL.exception().advising("cannot encode " + name + ": " + fault);
        }
        if (bytes.length > Limits.RECORD_BYTES) {
            throw PbsError.TOO_LARGE
                    .exception()
                    .advising("its " + name + " record would take " + bytes.length + " bytes, and the limit is "
                            + Limits.RECORD_BYTES);
        }
        return bytes;
    }

    void writeTo(StreamStore store) {
        for (Write write : writes) {
            if (write.row() == null) {
                store.remove(write.key());
            } else {
                store.put(write.key(), write.row(), write.bytes());
            }
        }
    }
}
