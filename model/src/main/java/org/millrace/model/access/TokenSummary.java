package org.millrace.model.access;

import org.jspecify.annotations.Nullable;

/**
 * What may be shown of a token.
 *
 * @param holder {@code USER@HOST}, an agent's host, or the hosts that may join
 * @param expiresAt in seconds since 1970; null for an agent's, which lasts until it is revoked
 */
public record TokenSummary(
        String id, Kind kind, String holder, @Nullable Long expiresAt) {
    public enum Kind {
        USER,
        JOIN,
        REUSABLE_JOIN,
        AGENT
    }
}
