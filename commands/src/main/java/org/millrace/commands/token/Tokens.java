package org.millrace.commands.token;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.AccessList;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.token.TokenCommand.AddToken;
import org.millrace.schemas.token.TokenEvent.TokenAdded;
import org.millrace.schemas.token.TokenEvent.TokensDropped;
import org.millrace.schemas.token.TokenRow.Token;

/** The part of admission that knows whom each bearer token stands for. */
public final class Tokens {
    private static final Duration LONGEST_LIFETIME = Duration.ofDays(3650);
    private static final int DROPPED_AT_ONCE = 100;

    private final Table<Token> byHash;
    private final Table<Token> byExpiry;

    public Tokens(Store store) {
        byHash = new Table<>(store, "token", Token.class);
        byExpiry = new Table<>(store, "token-expiry", Token.class);
    }

    public static <S> void addTo(Rules.Builder<S> rules, Function<S, Tokens> part) {
        rules.on(AddToken.class, (state, command, step) -> part.apply(state).add(command, step))
                .apply(TokenAdded.class, (state, event, at) -> part.apply(state).added(event))
                .apply(
                        TokensDropped.class,
                        (state, event, at) -> part.apply(state).dropped(event));
    }

    public Optional<Identity> holder(String hash, Instant now) {
        return byHash.get(Key.of(hash))
                .filter(token -> token.expiresAt().isAfter(now))
                .map(Token::holder);
    }

    private void add(AddToken command, Step step) {
        if (!command.hash().matches("[0-9a-f]{64}")
                || byHash.get(Key.of(command.hash())).isPresent()) {
            throw PbsError.BAD_VALUE.about("hash").advising("give the SHA-256 hash of a new secret, in hexadecimal");
        }
        if (command.lifetimeSeconds() < 1 || command.lifetimeSeconds() > LONGEST_LIFETIME.toSeconds()) {
            throw PbsError.BAD_VALUE.about("lifetime").advising("a token lasts between a second and ten years");
        }
        Identity holder = holderFor(command.user(), step);
        List<String> expired = byExpiry.first(Key.ALL, DROPPED_AT_ONCE).stream()
                .filter(token -> !token.expiresAt().isAfter(step.now()))
                .map(Token::hash)
                .toList();
        if (!expired.isEmpty()) {
            step.emit(new TokensDropped(expired));
        }
        step.emit(new TokenAdded(command.hash(), holder, step.now().plusSeconds(command.lifetimeSeconds())));
    }

    /** Another user's groups are left for the gateway to look up when the token is used. */
    private static Identity holderFor(@Nullable String user, Step step) {
        Identity caller = step.caller();
        if (user == null || user.equals(caller.user())) {
            return caller;
        }
        if (step.config().roleOf(caller) != Role.MANAGER) {
            throw PbsError.UNAUTHORIZED.exception().advising("only a manager may have a token for another user");
        }
        if (!user.matches("[\\w.][\\w.$-]{0,255}")) {
            throw PbsError.BAD_VALUE.about("user").advising("give a user's name, with no host");
        }
        Identity holder = new Identity(user, caller.host(), List.of());
        AccessList accounts = step.config().server().accessList("server_accounts");
        // Those accounts may change hooks and run jobs as root, which no other manager may.
        if (accounts.admitsUser(holder) && !accounts.admitsUser(caller)) {
            throw PbsError.UNAUTHORIZED
                    .exception()
                    .advising("only the server's own accounts may have a token for " + user);
        }
        return holder;
    }

    private void added(TokenAdded event) {
        Token token = new Token(event.hash(), event.holder(), event.expiresAt());
        byHash.put(Key.of(token.hash()), token);
        byExpiry.put(expiryKey(token), token);
    }

    private void dropped(TokensDropped event) {
        for (String hash : event.hashes()) {
            byHash.get(Key.of(hash)).ifPresent(token -> byExpiry.remove(expiryKey(token)));
            byHash.remove(Key.of(hash));
        }
    }

    private static Key expiryKey(Token token) {
        return Key.of(token.expiresAt().toEpochMilli()).and(token.hash());
    }
}
