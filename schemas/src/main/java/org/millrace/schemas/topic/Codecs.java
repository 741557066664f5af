package org.millrace.schemas.topic;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.millrace.schemas.codec.RecordCodec;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.CommonRow;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.RowRecord;
import org.millrace.schemas.payload.PayloadPiece;
import org.millrace.schemas.peer.Bulletin;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.schemas.snapshot.SnapshotItem;
import org.millrace.schemas.snapshot.SnapshotPiece;

/** The codec of every topic and store. Their schemas are the ones checked in as {@code .avsc} files. */
public final class Codecs {
    public static final RecordCodec<PayloadPiece> PAYLOAD =
            new RecordCodec<>(PayloadPiece.class, "PayloadPiece", Map.of());
    public static final RecordCodec<DeadLetter> DEAD_LETTER =
            new RecordCodec<>(DeadLetter.class, "DeadLetter", Map.of());

    public static final RecordCodec<Bulletin> BULLETIN = new RecordCodec<>(Bulletin.class, "Bulletin", Map.of());
    public static final RecordCodec<SnapshotHeader> SNAPSHOT_HEADER =
            new RecordCodec<>(SnapshotHeader.class, "SnapshotHeader", Map.of());
    public static final RecordCodec<SnapshotPiece> SNAPSHOT_PIECE =
            new RecordCodec<>(SnapshotPiece.class, "SnapshotPiece", Map.of());
    public static final RecordCodec<SnapshotItem.Stored> SNAPSHOT_ITEM =
            new RecordCodec<>(SnapshotItem.Stored.class, "SnapshotItem", Map.of());

    private static final Map<OwnerKind, RecordCodec<CommandRecord>> COMMANDS =
            forEachOwner(CommandRecord.class, Command.class, CommonCommand.class, OwnerKind::commands);
    private static final Map<OwnerKind, RecordCodec<EventRecord>> EVENTS =
            forEachOwner(EventRecord.class, Event.class, CommonEvent.class, OwnerKind::events);
    private static final Map<OwnerKind, RecordCodec<RowRecord>> ROWS =
            forEachOwner(RowRecord.class, Row.class, CommonRow.class, OwnerKind::rows);

    private Codecs() {}

    public static RecordCodec<CommandRecord> commands(OwnerKind kind) {
        return requireNonNull(COMMANDS.get(kind));
    }

    public static RecordCodec<EventRecord> events(OwnerKind kind) {
        return requireNonNull(EVENTS.get(kind));
    }

    public static RecordCodec<RowRecord> rows(OwnerKind kind) {
        return requireNonNull(ROWS.get(kind));
    }

    /** By the name of the schema's file, less {@code .avsc}. */
    public static SortedMap<String, RecordCodec<?>> all() {
        SortedMap<String, RecordCodec<?>> all =
                new TreeMap<>(Map.of("payloads", PAYLOAD, "dead-letters", DEAD_LETTER, "bulletins", BULLETIN));
        all.put("snapshots", SNAPSHOT_HEADER);
        all.put("snapshot-pieces", SNAPSHOT_PIECE);
        all.put("snapshot-items", SNAPSHOT_ITEM);
        for (OwnerKind kind : OwnerKind.values()) {
            all.put(kind.label() + ".commands", commands(kind));
            all.put(kind.label() + ".events", events(kind));
            all.put(kind.label() + ".rows", rows(kind));
        }
        return all;
    }

    private static <T> Map<OwnerKind, RecordCodec<T>> forEachOwner(
            Class<T> envelope, Class<?> content, Class<?> common, Function<OwnerKind, List<Class<?>>> own) {
        Map<OwnerKind, RecordCodec<T>> codecs = new EnumMap<>(OwnerKind.class);
        for (OwnerKind kind : OwnerKind.values()) {
            List<Class<?>> families =
                    Stream.concat(own.apply(kind).stream(), Stream.of(common)).toList();
            String name = kind.name().charAt(0) + kind.label().substring(1) + envelope.getSimpleName();
            codecs.put(kind, new RecordCodec<>(envelope, name, Map.of(content, families)));
        }
        return codecs;
    }
}
