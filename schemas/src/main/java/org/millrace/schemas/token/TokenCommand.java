package org.millrace.schemas.token;

import org.jspecify.annotations.Nullable;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.UserCommand;

/** Commands for admission about bearer tokens. Secrets never reach the log. */
public sealed interface TokenCommand extends Command {
    /** The token with this SHA-256 hash is to stand for the caller, or for another {@code user} of the caller's host. */
    record AddToken(
            String hash, long lifetimeSeconds, @Nullable String user) implements TokenCommand, UserCommand {
        @Override
        public Address address() {
            return Address.ADMISSION;
        }
    }
}
