package org.millrace.schemas.reservation;

import java.time.Instant;
import org.millrace.schemas.envelope.Origin;

/**
 * A request that is answered when a scheduler has decided.
 *
 * @param until when it is answered even so
 */
public record Waiter(Origin origin, Instant until, Manner manner) {
    /** What comes of a denial, or of no decision in time. */
    public enum Manner {
        /** The answer says so. */
        REPORT,
        /** The answer says so, and a reservation that is still unconfirmed is deleted. */
        GIVE_UP,
        /** A denial is an error, with its reason. */
        INSIST
    }
}
