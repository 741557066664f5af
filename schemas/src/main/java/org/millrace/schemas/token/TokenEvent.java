package org.millrace.schemas.token;

import java.time.Instant;
import java.util.List;
import org.millrace.model.access.Identity;
import org.millrace.schemas.envelope.Event;

/** What has happened to bearer tokens. */
public sealed interface TokenEvent extends Event {
    record TokenAdded(String hash, Identity holder, Instant expiresAt) implements TokenEvent {}

    record JoinTokenAdded(String hash, List<String> hosts, boolean reusable, Instant expiresAt) implements TokenEvent {}

    record HostJoined(String hash, String host, boolean named) implements TokenEvent {}

    /** They were revoked, used up or replaced, or have expired. */
    record TokensDropped(List<String> hashes) implements TokenEvent {}
}
