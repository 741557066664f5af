package org.millrace.schemas.fairshare;

import java.time.Instant;

/**
 * How far usage has been charged and decayed.
 *
 * @param nextAllocation allocations from this one on have not been charged at all; the others, up to {@code chargedAt}
 */
public record UsageMeter(Instant chargedAt, long nextAllocation, Instant decayedAt, long decaySeconds) {
    public Instant nextDecay() {
        return decayedAt.plusSeconds(decaySeconds);
    }
}
