package org.millrace.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.http.Protocol;
import org.millrace.model.access.BearerToken;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.token.TokenRow;
import org.millrace.schemas.token.TokenRow.HostToken;
import org.millrace.schemas.token.TokenRow.Token;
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

    /** A token that was revoked a moment ago may pass. It does not once the caller has passed the read barrier. */
    public Identity identify(Context http) {
        return credentialOf(http).get();
    }

    /** Refuses a token whose revocation any server has answered. */
    public Identity confirm(Context http) {
        if (hashOf(http).isPresent()) {
            var unused = events.configured();
        }
        return identify(http);
    }

    /** For an answer that goes on for long: it fails once the token has expired or is revoked. */
    public Supplier<Identity> credentialOf(Context http) {
        String vouched = http.header(Protocol.VOUCHED_USER);
        Optional<String> hash = hashOf(http);
        if (hash.isPresent()) {
            return () -> holderOf(require(hash.get()), vouched);
        }
        String peer = peerOf(http);
        if (vouched != null && !peer.equals(LocalAccounts.ownName())) {
            throw onlyAgentsVouch();
        }
        String user = vouched == null ? peer : checked(vouched);
        return () -> accounts.identify(user);
    }

    /**
     * Refuses all but the host's agent, and the account that runs this server, which also runs its local nodes' agents.
     * The result repeats the check.
     */
    public Runnable requireAgentOf(Context http, String host) {
        Optional<String> hash = hashOf(http);
        if (hash.isEmpty()) {
            if (!peerOf(http).equals(LocalAccounts.ownName())) {
                throw onlyItsAgent(host);
            }
            return () -> {};
        }
        Runnable check = () -> {
            if (!(require(hash.get()) instanceof HostToken agent && agent.host().equals(host))) {
                throw onlyItsAgent(host);
            }
        };
        check.run();
        return check;
    }

    /** Refuses a stranger before their request's body is read. */
    public void requireKnown(Context http) {
        hashOf(http).ifPresentOrElse(this::require, () -> peerOf(http));
    }

    public boolean isManager(Context http) {
        try {
            Config config = events.configured().config();
            return config.roleOf(identify(http)) == Role.MANAGER;
        } catch (PbsException stranger) {
            return false;
        }
    }

    private Identity holderOf(TokenRow token, @Nullable String vouched) {
        if (token instanceof HostToken agent) {
            return userOf(agent, vouched);
        }
        if (!(token instanceof Token ofUser)) {
            throw PbsError.UNAUTHORIZED.exception().advising("a join token is good only for joining");
        }
        if (vouched != null) {
            throw onlyAgentsVouch();
        }
        return withPresentGroups(ofUser.holder());
    }

    private Identity userOf(HostToken agent, @Nullable String vouched) {
        if (vouched == null) {
            throw PbsError.UNAUTHORIZED.exception().advising("an agent asks only for a user of its host");
        }
        Identity user = new Identity(checked(vouched), agent.host(), List.of());
        // The host may have started a server since it joined.
        if (!agent.named() && events.latest().config().isServerAccount(user)) {
            throw PbsError.UNAUTHORIZED
                    .exception()
                    .advising("to speak for " + user + ", the agent needs a join token that names its host");
        }
        return withPresentGroups(user);
    }

    /** As this server's name service has them. No other host's word is taken for them. */
    private Identity withPresentGroups(Identity user) {
        return new Identity(
                user.user(), user.host(), accounts.identify(user.user()).groups());
    }

    private static String checked(String user) {
        if (!Identity.isUserName(user) && !user.equals(LocalAccounts.ownName())) {
            throw PbsError.BAD_USER.exception().advising(Protocol.VOUCHED_USER + " takes the name of a user");
        }
        return user;
    }

    private TokenRow require(String hash) {
        return find(hash)
                .orElseThrow(() -> PbsError.BAD_CREDENTIAL
                        .exception()
                        .advising("the token is unknown, was revoked or has expired"));
    }

    /** Only a token that this server has not heard of yet is worth the wait for the whole log. */
    Optional<TokenRow> find(String hash) {
        return lookUp(hash, events.latest()).or(() -> lookUp(hash, events.configured()));
    }

    private static Optional<TokenRow> lookUp(String hash, ReadModel model) {
        return model.admission(state -> state.tokens().find(hash, Instant.now()));
    }

    private static String peerOf(Context http) {
        return new Peer(http).user().orElseThrow(Callers::noToken);
    }

    static PbsException noToken() {
        return PbsError.BAD_CREDENTIAL
                .exception()
                .advising("send \"Authorization: Bearer TOKEN\"; `millrace token` prints one");
    }

    private static PbsException onlyAgentsVouch() {
        return PbsError.UNAUTHORIZED.exception().advising("only an agent may send " + Protocol.VOUCHED_USER);
    }

    private static PbsException onlyItsAgent(String host) {
        return PbsError.UNAUTHORIZED.exception().advising("only its agent may speak for " + host);
    }

    public static Optional<String> hashOf(Context http) {
        return tokenOf(http).map(BearerToken::hash);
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
