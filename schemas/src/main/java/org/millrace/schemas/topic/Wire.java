package org.millrace.schemas.topic;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.codec.RecordCodec;
import org.millrace.schemas.codec.UnreadableRecordException;
import org.millrace.schemas.codec.WireFormat;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.RowRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.payload.PayloadPiece;
import org.millrace.schemas.peer.Bulletin;
import org.millrace.schemas.registry.SchemaRegistry;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.schemas.snapshot.SnapshotItem;
import org.millrace.schemas.snapshot.SnapshotPiece;

/** The wire format of every topic and store, for one registry. */
public final class Wire {
    private final SchemaRegistry registry;
    private final Map<String, WireFormat<CommandRecord>> commands = new ConcurrentHashMap<>();
    private final Map<String, WireFormat<EventRecord>> events = new ConcurrentHashMap<>();
    private final Map<OwnerKind, WireFormat<RowRecord>> rows = new ConcurrentHashMap<>();
    private final WireFormat<PayloadPiece> payloads;
    private final WireFormat<DeadLetter> deadLetters;
    private final WireFormat<Bulletin> bulletins;
    private final WireFormat<SnapshotHeader> snapshotHeaders;
    private final WireFormat<SnapshotPiece> snapshotPieces;
    private final WireFormat<SnapshotItem.Stored> snapshotItems;
    private final WireFormat<OriginOnly> origins;

    /** The part of a command record that can still be read when its command cannot. */
    private record OriginOnly(@Nullable Origin origin, boolean internal) {}

    public Wire(SchemaRegistry registry) {
        this.registry = registry;
        payloads = new WireFormat<>(Codecs.PAYLOAD, registry, Topics.subject(Topics.PAYLOADS));
        deadLetters = new WireFormat<>(Codecs.DEAD_LETTER, registry, Topics.subject(Topics.DEAD_LETTERS));
        bulletins = new WireFormat<>(Codecs.BULLETIN, registry, Topics.subject(Topics.BULLETINS));
        snapshotHeaders = new WireFormat<>(Codecs.SNAPSHOT_HEADER, registry, Topics.subject(Topics.SNAPSHOTS));
        snapshotPieces = new WireFormat<>(Codecs.SNAPSHOT_PIECE, registry, Topics.subject(Topics.SNAPSHOT_PIECES));
        snapshotItems = new WireFormat<>(Codecs.SNAPSHOT_ITEM, registry, Topics.subject("millrace.snapshot-items"));
        origins = new WireFormat<>(new RecordCodec<>(OriginOnly.class, "OriginOnly", Map.of()), registry, "");
    }

    public SchemaRegistry registry() {
        return registry;
    }

    public WireFormat<CommandRecord> commands(ShardId shard) {
        return commands.computeIfAbsent(
                shard.family(),
                family -> new WireFormat<>(
                        Codecs.commands(shard.kind()), registry, Topics.subject(Topics.commands(shard))));
    }

    public WireFormat<EventRecord> events(ShardId shard) {
        return events.computeIfAbsent(
                shard.family(),
                family ->
                        new WireFormat<>(Codecs.events(shard.kind()), registry, Topics.subject(Topics.events(shard))));
    }

    public WireFormat<RowRecord> rows(OwnerKind owner) {
        return rows.computeIfAbsent(
                owner,
                kind -> new WireFormat<>(
                        Codecs.rows(kind), registry, Topics.subject("millrace." + kind.label() + ".rows")));
    }

    public WireFormat<PayloadPiece> payloads() {
        return payloads;
    }

    public WireFormat<DeadLetter> deadLetters() {
        return deadLetters;
    }

    public WireFormat<Bulletin> bulletins() {
        return bulletins;
    }

    public WireFormat<SnapshotHeader> snapshotHeaders() {
        return snapshotHeaders;
    }

    public WireFormat<SnapshotPiece> snapshotPieces() {
        return snapshotPieces;
    }

    public WireFormat<SnapshotItem.Stored> snapshotItems() {
        return snapshotItems;
    }

    /** Who sent a command that cannot be read, if even that much can be. */
    public Optional<Origin> originOf(byte @Nullable [] command) {
        return envelopeOf(command).map(OriginOnly::origin);
    }

    /** Whether one of Millrace's own parts sent a command, which need not be readable. */
    public boolean isInternal(byte[] command) {
        return envelopeOf(command).filter(OriginOnly::internal).isPresent();
    }

    private Optional<OriginOnly> envelopeOf(byte @Nullable [] command) {
        try {
            return Optional.of(origins.decode(command));
        } catch (UnreadableRecordException garbage) {
            return Optional.empty();
        }
    }

    /** Registers every schema, so that no stream thread has to wait for the registry later. */
    public void registerAll(Layout layout) {
        payloads.register();
        deadLetters.register();
        for (ShardId shard : layout.allShards()) {
            commands(shard).register();
            events(shard).register();
            rows(shard.kind()).register();
        }
    }
}
