package org.millrace.schemas.token;

import java.time.Instant;
import java.util.List;
import org.millrace.model.access.Identity;
import org.millrace.schemas.envelope.Event;

/** What has happened to bearer tokens. */
public sealed interface TokenEvent extends Event {
    record TokenAdded(String hash, Identity holder, Instant expiresAt) implements TokenEvent {}

    record TokensDropped(List<String> hashes) implements TokenEvent {}
}
