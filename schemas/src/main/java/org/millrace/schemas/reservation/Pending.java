package org.millrace.schemas.reservation;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a reservation's shard is waiting for.
 *
 * @param alteration what it becomes if its scheduler agrees
 * @param leftovers jobs of an earlier occurrence may still be running
 * @param retryAt when unfinished business is taken up again
 */
public record Pending(
        @Nullable ReservationSpec alteration,
        @Nullable Waiter waiter,
        boolean leftovers,
        @Nullable Instant retryAt) {
    public static final Pending NOTHING = new Pending(null, null, false, null);

    public Pending altering(@Nullable ReservationSpec wanted) {
        return new Pending(wanted, waiter, leftovers, retryAt);
    }

    public Pending awaitedBy(@Nullable Waiter who) {
        return new Pending(alteration, who, leftovers, retryAt);
    }

    public Pending withLeftovers(boolean any) {
        return new Pending(alteration, waiter, any, retryAt);
    }

    public Pending retryingAt(@Nullable Instant time) {
        return new Pending(alteration, waiter, leftovers, time);
    }
}
