package org.millrace.schemas.token;

import java.util.List;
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

    /** The token with this hash is to let the agents of these hosts join. */
    record AddJoinToken(String hash, long lifetimeSeconds, List<String> hosts, boolean reusable)
            implements TokenCommand, UserCommand {
        @Override
        public Address address() {
            return Address.ADMISSION;
        }
    }

    /** Revokes the tokens that match all that is given. The answer is their number. */
    record RevokeTokens(
            @Nullable String id,
            @Nullable String user,
            @Nullable String host) implements TokenCommand, UserCommand {
        @Override
        public Address address() {
            return Address.ADMISSION;
        }
    }

    /** From a gateway that was shown the join token: the token with {@code hash} is to stand for the host's agent. */
    record JoinHost(String joinHash, String host, String hash) implements TokenCommand {}
}
