package org.millrace.owner;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.envelope.CommonRow.Receipt;
import org.millrace.schemas.envelope.Origin;

/**
 * The requests that a shard has taken lately, so that a retry has no second effect. They are filed by period of
 * arrival, which lets old ones go without an index.
 */
final class Receipts {
    /** A receipt is kept for at least one period and at most two. */
    private static final Duration PERIOD = Duration.ofMinutes(15);

    private static final int FORGOTTEN_AT_ONCE = 1000;

    static final String TABLE = "receipt";

    private final Table<Receipt> table;

    /** Of the oldest receipt, once it has been looked up: a scan costs as much as the store has cached. */
    private @Nullable Instant nextExpiry;

    private boolean knownEmpty;

    Receipts(Store store) {
        table = new Table<>(store, TABLE, Receipt.class);
    }

    Optional<Receipt> find(Origin origin, Instant now) {
        String user = origin.caller().user();
        return table.get(key(period(now), user, origin.requestId()))
                .or(() -> table.get(key(period(now) - 1, user, origin.requestId())));
    }

    void keep(String user, String requestId, Receipt receipt) {
        table.put(key(period(receipt.takenAt()), user, requestId), receipt);
        knownEmpty = false;
        if (nextExpiry != null && expiry(receipt).isBefore(nextExpiry)) {
            nextExpiry = expiry(receipt);
        }
    }

    Optional<Instant> nextExpiry() {
        if (nextExpiry == null && !knownEmpty) {
            table.first(Key.ALL, 1).forEach(oldest -> nextExpiry = expiry(oldest));
            knownEmpty = nextExpiry == null;
        }
        return Optional.ofNullable(nextExpiry);
    }

    /** How many of the oldest receipts may go now. */
    int countExpired(Instant now) {
        if (nextExpiry().filter(expiry -> !expiry.isAfter(now)).isEmpty()) {
            return 0;
        }
        return (int) table.first(Key.ALL, FORGOTTEN_AT_ONCE).stream()
                .filter(receipt -> !expiry(receipt).isAfter(now))
                .count();
    }

    void forgetOldest(int count) {
        table.removeFirst(Key.ALL, count);
        nextExpiry = null;
    }

    private static Instant expiry(Receipt receipt) {
        return Instant.ofEpochMilli((period(receipt.takenAt()) + 2) * PERIOD.toMillis());
    }

    private static long period(Instant at) {
        return at.toEpochMilli() / PERIOD.toMillis();
    }

    private static Key key(long period, String user, String requestId) {
        return Key.of(period).and(user).and(requestId);
    }
}
