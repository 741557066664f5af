package org.millrace.commands.token;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.millrace.model.access.BearerToken;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.access.TokenSummary;
import org.millrace.model.config.Config;
import org.millrace.owner.Rules;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.token.TokenCommand.AddJoinToken;
import org.millrace.schemas.token.TokenCommand.AddToken;
import org.millrace.schemas.token.TokenCommand.JoinHost;
import org.millrace.schemas.token.TokenCommand.RevokeTokens;
import org.millrace.schemas.token.TokenEvent.HostJoined;
import org.millrace.schemas.token.TokenEvent.JoinTokenAdded;
import org.millrace.schemas.token.TokenEvent.TokenAdded;
import org.millrace.schemas.token.TokenEvent.TokensDropped;
import org.millrace.schemas.token.TokenRow;
import org.millrace.schemas.token.TokenRow.HostToken;
import org.millrace.schemas.token.TokenRow.JoinToken;
import org.millrace.schemas.token.TokenRow.Token;

/** The part of admission that knows what each bearer token stands for. */
public final class Tokens {
    private final Table<TokenRow> byId;
    private final Table<TokenRow> byExpiry;
    private final Table<Token> byUser;
    private final Table<HostToken> byHost;

    public Tokens(Store store) {
        byId = new Table<>(store, "token", TokenRow.class);
        byExpiry = new Table<>(store, "token-expiry", TokenRow.class);
        byUser = new Table<>(store, "token-user", Token.class);
        byHost = new Table<>(store, "token-host", HostToken.class);
    }

    public static <S> void addTo(Rules.Builder<S> rules, Function<S, Tokens> part) {
        rules.on(AddToken.class, (state, command, step) -> Issuing.forUser(part.apply(state), command, step))
                .on(AddJoinToken.class, (state, command, step) -> Issuing.forJoining(part.apply(state), command, step))
                .on(JoinHost.class, (state, command, step) -> Joins.join(part.apply(state), command, step))
                .on(RevokeTokens.class, (state, command, step) -> Revocations.revoke(part.apply(state), command, step))
                .apply(
                        TokenAdded.class,
                        (state, event, at) ->
                                part.apply(state).put(new Token(event.hash(), event.holder(), event.expiresAt())))
                .apply(
                        JoinTokenAdded.class,
                        (state, event, at) -> part.apply(state)
                                .put(new JoinToken(event.hash(), event.hosts(), event.reusable(), event.expiresAt())))
                .apply(
                        HostJoined.class,
                        (state, event, at) ->
                                part.apply(state).put(new HostToken(event.hash(), event.host(), event.named())))
                .apply(TokensDropped.class, (state, event, at) -> event.hashes().forEach(part.apply(state)::remove));
    }

    /** Nothing if it is unknown, revoked or expired. */
    public Optional<TokenRow> find(String hash, Instant now) {
        return withId(BearerToken.idOf(hash)).filter(token -> token.hash().equals(hash) && isValid(token, now));
    }

    /** Managers see every token, and others their own. */
    public List<TokenSummary> listFor(Identity caller, Config config, Instant now) {
        return inReachOf(caller, config).stream()
                .filter(token -> isValid(token, now))
                .map(Tokens::summaryOf)
                .toList();
    }

    List<? extends TokenRow> inReachOf(Identity caller, Config config) {
        if (config.roleOf(caller) == Role.MANAGER) {
            return byId.all();
        }
        return byUser.first(Key.of(caller.user()), Integer.MAX_VALUE).stream()
                .filter(token -> config.isSameUser(caller, token.holder()))
                .toList();
    }

    Optional<TokenRow> withId(String id) {
        return byId.get(Key.of(id));
    }

    Optional<HostToken> ofHost(String host) {
        return byHost.get(hostKey(host));
    }

    List<String> expired(Instant now, int limit) {
        return byExpiry.first(Key.ALL, limit).stream()
                .filter(token -> !isValid(token, now))
                .map(TokenRow::hash)
                .toList();
    }

    static boolean isValid(TokenRow token, Instant now) {
        return expiryOf(token).map(now::isBefore).orElse(true);
    }

    private static Optional<Instant> expiryOf(TokenRow token) {
        if (token instanceof Token ofUser) {
            return Optional.of(ofUser.expiresAt());
        }
        return token instanceof JoinToken join ? Optional.of(join.expiresAt()) : Optional.empty();
    }

    private static TokenSummary summaryOf(TokenRow token) {
        String id = BearerToken.idOf(token.hash());
        Long expiry = expiryOf(token).map(Instant::getEpochSecond).orElse(null);
        if (token instanceof Token ofUser) {
            return new TokenSummary(id, TokenSummary.Kind.USER, ofUser.holder().toString(), expiry);
        }
        if (token instanceof JoinToken join) {
            TokenSummary.Kind kind = join.reusable() ? TokenSummary.Kind.REUSABLE_JOIN : TokenSummary.Kind.JOIN;
            return new TokenSummary(id, kind, String.join(",", join.hosts()), expiry);
        }
        return new TokenSummary(id, TokenSummary.Kind.AGENT, ((HostToken) token).host(), expiry);
    }

    private void put(TokenRow token) {
        String id = BearerToken.idOf(token.hash());
        byId.put(Key.of(id), token);
        expiryOf(token).ifPresent(at -> byExpiry.put(Key.of(at.toEpochMilli()).and(id), token));
        if (token instanceof Token ofUser) {
            byUser.put(Key.of(ofUser.holder().user()).and(id), ofUser);
        } else if (token instanceof HostToken ofHost) {
            byHost.put(hostKey(ofHost.host()), ofHost);
        }
    }

    private void remove(String hash) {
        String id = BearerToken.idOf(hash);
        withId(id).ifPresent(token -> {
            byId.remove(Key.of(id));
            expiryOf(token)
                    .ifPresent(at -> byExpiry.remove(Key.of(at.toEpochMilli()).and(id)));
            if (token instanceof Token ofUser) {
                byUser.remove(Key.of(ofUser.holder().user()).and(id));
            } else if (token instanceof HostToken ofHost) {
                byHost.remove(hostKey(ofHost.host()));
            }
        });
    }

    private static Key hostKey(String host) {
        return Key.of(host.toLowerCase(Locale.ROOT));
    }
}
