package org.millrace.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import java.time.Instant;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.millrace.model.access.BearerToken;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.projections.ReadModel;
import org.millrace.server.events.EventFeed;
import org.millrace.server.identity.LocalAccounts;

/** Establishes who sent an HTTP request: by a token if it has one, else by the unix socket's peer. */
public final class Callers {
    private final LocalAccounts accounts;
    private final EventFeed events;

    public Callers(LocalAccounts accounts, EventFeed events) {
        this.accounts = accounts;
        this.events = events;
    }

    public Identity identify(Context http) {
        return credentialOf(http).get();
    }

    /** For an answer that goes on for long: it fails once the token has expired. */
    public Supplier<Identity> credentialOf(Context http) {
        Optional<String> hash = tokenOf(http).map(BearerToken::hash);
        if (hash.isPresent()) {
            return () -> holderOf(hash.get());
        }
        String user = new Peer(http)
                .user()
                .orElseThrow(() -> PbsError.BAD_CREDENTIAL
                        .exception()
                        .advising("send \"Authorization: Bearer TOKEN\"; `millrace token` prints one"));
        return () -> accounts.identify(user);
    }

    /** The account that runs this server also runs its local nodes' agents. */
    public void requireAgentOf(Context http, String host) {
        if (new Peer(http).user().filter(LocalAccounts.ownName()::equals).isEmpty()) {
            throw PbsError.UNAUTHORIZED.exception().advising("only its agent may speak for " + host);
        }
    }

    public boolean isManager(Context http) {
        try {
            Identity caller = identify(http);
            return events.current().config().roleOf(caller) == Role.MANAGER;
        } catch (PbsException stranger) {
            return false;
        }
    }

    private Identity holderOf(String hash) {
        // Only a token that this server has not heard of yet is worth the wait for the whole log.
        Identity holder = lookUp(hash, events.latest())
                .or(() -> lookUp(hash, events.current()))
                .orElseThrow(() -> PbsError.BAD_CREDENTIAL.exception().advising("the token is unknown or has expired"));
        // A user's groups may have changed since the token was issued.
        return holder.host().equals(accounts.host()) ? accounts.identify(holder.user()) : holder;
    }

    private static Optional<Identity> lookUp(String hash, ReadModel model) {
        return model.admission(state -> state.tokens().holder(hash, Instant.now()));
    }

    /** Registry clients know only basic authentication, so a token may also come as a password. */
    private static Optional<String> tokenOf(Context http) {
        String[] header =
                Objects.toString(http.header("Authorization"), "").strip().split(" +", 2);
        if (header.length < 2) {
            return Optional.empty();
        }
        if (!header[0].equalsIgnoreCase("Basic")) {
            return Optional.of(header[1]);
        }
        try {
            return Optional.of(new String(Base64.getDecoder().decode(header[1]), UTF_8).replaceFirst("^[^:]*:", ""));
        } catch (IllegalArgumentException notBase64) {
            return Optional.of(header[1]);
        }
    }
}
