package org.millrace.commands.token;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.BearerToken;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Step;
import org.millrace.schemas.token.TokenCommand.AddJoinToken;
import org.millrace.schemas.token.TokenCommand.AddToken;
import org.millrace.schemas.token.TokenEvent.JoinTokenAdded;
import org.millrace.schemas.token.TokenEvent.TokenAdded;
import org.millrace.schemas.token.TokenEvent.TokensDropped;

/** Decides who may have which new token. */
final class Issuing {
    private static final Duration LONGEST_LIFETIME = Duration.ofDays(3650);
    private static final int DROPPED_AT_ONCE = 100;

    private Issuing() {}

    static void forUser(Tokens tokens, AddToken command, Step step) {
        Identity holder = holderFor(command.user(), step);
        Instant expiry = expiryAfter(command.lifetimeSeconds(), step);
        requireNew(tokens, command.hash());
        dropExpired(tokens, step);
        step.emit(new TokenAdded(command.hash(), holder, expiry));
    }

    /** A host that joins vouches for any user, root included, so a manager's word is not enough. */
    static void forJoining(Tokens tokens, AddJoinToken command, Step step) {
        if (!step.config().isServerAccount(step.caller())) {
            throw PbsError.UNAUTHORIZED.exception().advising("only the server's own accounts may let a host join");
        }
        if (command.hosts().isEmpty() || !command.hosts().stream().allMatch(Joins::isHostPattern)) {
            throw PbsError.BAD_VALUE.about("hosts").advising("give host names, in which * stands for any text");
        }
        Instant expiry = expiryAfter(command.lifetimeSeconds(), step);
        requireNew(tokens, command.hash());
        dropExpired(tokens, step);
        step.emit(new JoinTokenAdded(command.hash(), command.hosts(), command.reusable(), expiry));
    }

    static void requireNew(Tokens tokens, String hash) {
        if (!hash.matches("[0-9a-f]{64}")
                || tokens.withId(BearerToken.idOf(hash)).isPresent()) {
            throw PbsError.BAD_VALUE.about("hash").advising("give the SHA-256 hash of a new secret, in hexadecimal");
        }
    }

    private static Instant expiryAfter(long seconds, Step step) {
        if (seconds < 1 || seconds > LONGEST_LIFETIME.toSeconds()) {
            throw PbsError.BAD_VALUE.about("lifetime").advising("a token lasts between a second and ten years");
        }
        return step.now().plusSeconds(seconds);
    }

    private static void dropExpired(Tokens tokens, Step step) {
        List<String> expired = tokens.expired(step.now(), DROPPED_AT_ONCE);
        if (!expired.isEmpty()) {
            step.emit(new TokensDropped(expired));
        }
    }

    /** Another user's groups are left for the gateway to look up when the token is used. */
    private static Identity holderFor(@Nullable String user, Step step) {
        Identity caller = step.caller();
        Config config = step.config();
        if (user == null || user.equals(caller.user())) {
            return caller;
        }
        if (config.roleOf(caller) != Role.MANAGER) {
            throw PbsError.UNAUTHORIZED.exception().advising("only a manager may have a token for another user");
        }
        if (!Identity.isUserName(user) || user.contains("@")) {
            throw PbsError.BAD_VALUE.about("user").advising("give a user's name, with no host");
        }
        Identity holder = new Identity(user, caller.host(), List.of());
        // Those accounts may change hooks or run jobs as root, which no other manager may.
        if ((config.isServerAccount(holder) || config.isTrustedRoot(holder)) && !config.isServerAccount(caller)) {
            throw PbsError.UNAUTHORIZED
                    .exception()
                    .advising("only the server's own accounts may have a token for " + user);
        }
        return holder;
    }
}
