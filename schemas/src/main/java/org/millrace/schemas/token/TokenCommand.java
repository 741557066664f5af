package org.millrace.schemas.token;

import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.UserCommand;

/** Commands for admission about bearer tokens. Secrets never reach the log. */
public sealed interface TokenCommand extends Command {
    /** The token with this SHA-256 hash is to stand for the caller. */
    record AddToken(String hash, long lifetimeSeconds) implements TokenCommand, UserCommand {
        @Override
        public Address address() {
            return Address.ADMISSION;
        }
    }
}
