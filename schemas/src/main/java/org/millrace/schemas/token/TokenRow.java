package org.millrace.schemas.token;

import java.time.Instant;
import java.util.List;
import org.millrace.model.access.Identity;
import org.millrace.schemas.envelope.Row;

/** What admission stores about bearer tokens. */
public sealed interface TokenRow extends Row {
    String hash();

    /** Stands for a user. */
    record Token(String hash, Identity holder, Instant expiresAt) implements TokenRow {}

    /** Lets an agent join as one of these hosts, in which a star stands for any text. */
    record JoinToken(String hash, List<String> hosts, boolean reusable, Instant expiresAt) implements TokenRow {}

    /**
     * Stands for a host's agent, until it is revoked or the host joins again.
     *
     * @param named the join token gave the host's name, not just a pattern that matches it
     */
    record HostToken(String hash, String host, boolean named) implements TokenRow {}
}
