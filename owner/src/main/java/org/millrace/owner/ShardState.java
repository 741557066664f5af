package org.millrace.owner;

import java.time.Instant;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.CommonEvent.Answered;
import org.millrace.schemas.envelope.CommonEvent.Configured;
import org.millrace.schemas.envelope.CommonEvent.RequestsForgotten;
import org.millrace.schemas.envelope.CommonEvent.Taken;
import org.millrace.schemas.envelope.CommonRow.ConfigRow;
import org.millrace.schemas.envelope.CommonRow.LastEvent;
import org.millrace.schemas.envelope.CommonRow.Receipt;
import org.millrace.schemas.envelope.EventRecord;

/**
 * The state of one shard, which only events change. A live shard, a projection and a replay all use this class, so
 * they cannot disagree about what an event means.
 */
public final class ShardState<S> {
    private final Owner<S> owner;
    private final S own;
    private final Receipts receipts;
    private final Table<ConfigRow> configRows;
    private final Table<LastEvent> lastEvent;
    private Config config;
    private long sequence;

    public ShardState(Owner<S> owner, Store store) {
        this.owner = owner;
        own = owner.open(store);
        receipts = new Receipts(store);
        configRows = new Table<>(store, "config", ConfigRow.class);
        lastEvent = new Table<>(store, "last-event", LastEvent.class);
        config = readConfig(configRows);
        sequence = lastEvent.get(Key.ALL).map(LastEvent::sequence).orElse(0L);
    }

    /** Whether the row with this key only serves to tell a retry. No applier and no query depends on such a row. */
    public static boolean isReceipt(String key) {
        return key.startsWith(Receipts.TABLE + ":");
    }

    /** The owner's view of the store. */
    public S own() {
        return own;
    }

    public Config config() {
        return config;
    }

    /** Of the last event applied. */
    public long sequence() {
        return sequence;
    }

    Receipts receipts() {
        return receipts;
    }

    public void apply(EventRecord record) {
        if (record.sequence() != sequence + 1) {
            throw new IllegalStateException(owner.kind() + " event " + record.sequence() + " follows " + sequence);
        }
        if (record.event() instanceof CommonEvent common) {
            applyCommon(common, record.at());
        } else {
            owner.rules().apply(own, record.event(), record.at());
        }
        sequence = record.sequence();
        lastEvent.put(Key.ALL, new LastEvent(sequence));
    }

    private void applyCommon(CommonEvent event, Instant at) {
        if (event instanceof Configured configured) {
            configured.removed().forEach(object -> configRows.remove(keyOf(object)));
            configured.changed().forEach(object -> configRows.put(keyOf(object), new ConfigRow(object)));
            config = readConfig(configRows);
        } else if (event instanceof Answered answered) {
            if (answered.kept()) {
                receipts.keep(
                        answered.user(), answered.requestId(), new Receipt(at, answered.answer(), answered.digest()));
            }
        } else if (event instanceof Taken taken) {
            receipts.keep(taken.user(), taken.requestId(), new Receipt(at, null, null));
        } else {
            receipts.forgetOldest(((RequestsForgotten) event).count());
        }
    }

    private static Key keyOf(ConfigObject object) {
        return Key.of(object.kind().name()).and(object.name());
    }

    private static Config readConfig(Table<ConfigRow> rows) {
        return new Config(rows.all().stream().map(ConfigRow::object).toList());
    }
}
