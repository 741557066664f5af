package org.millrace.schemas.token;

import java.time.Instant;
import org.millrace.model.access.Identity;
import org.millrace.schemas.envelope.Row;

/** What admission stores about bearer tokens. */
public sealed interface TokenRow extends Row {
    record Token(String hash, Identity holder, Instant expiresAt) implements TokenRow {}
}
