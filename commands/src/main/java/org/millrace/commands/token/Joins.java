package org.millrace.commands.token;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.owner.Step;
import org.millrace.schemas.token.TokenCommand.JoinHost;
import org.millrace.schemas.token.TokenEvent.HostJoined;
import org.millrace.schemas.token.TokenEvent.TokensDropped;
import org.millrace.schemas.token.TokenRow.HostToken;
import org.millrace.schemas.token.TokenRow.JoinToken;

/** Exchanges a join token for one that stands for a single host. */
final class Joins {
    private static final Pattern HOST = Pattern.compile("\\w[\\w.-]{0,254}");

    private Joins() {}

    static boolean isHostPattern(String text) {
        return HOST.matcher(text.replace('*', 'x')).matches();
    }

    static void join(Tokens tokens, JoinHost command, Step step) {
        String host = command.host();
        if (!HOST.matcher(host).matches()) {
            throw PbsError.BAD_VALUE.about("host").advising("give a host name");
        }
        Optional<HostToken> earlier = tokens.ofHost(host);
        if (earlier.filter(token -> token.hash().equals(command.hash())).isPresent()) {
            // A repeat, whose first try may have used the join token up.
            return;
        }
        if (!(tokens.find(command.joinHash(), step.now()).orElse(null) instanceof JoinToken invitation)) {
            throw PbsError.BAD_CREDENTIAL.exception().advising("the join token was used or revoked, or has expired");
        }
        boolean named = invitation.hosts().stream().anyMatch(host::equalsIgnoreCase);
        if (!named) {
            requirePatternSuffices(invitation, host, earlier, step.config());
        }
        Issuing.requireNew(tokens, command.hash());
        earlier.ifPresent(replaced -> step.emit(new TokensDropped(List.of(replaced.hash()))));
        if (!invitation.reusable()) {
            step.emit(new TokensDropped(List.of(invitation.hash())));
        }
        step.emit(new HostJoined(command.hash(), host, named));
    }

    /** A token with a pattern is on many hosts, and none of them may pass for one that matters more. */
    private static void requirePatternSuffices(
            JoinToken invitation, String host, Optional<HostToken> earlier, Config config) {
        if (invitation.hosts().stream().noneMatch(pattern -> matches(pattern, host))) {
            throw refusal("the join token is for " + String.join(",", invitation.hosts()) + ", not for " + host);
        }
        if (config.isServerAccount(new Identity("root", host, List.of()))) {
            throw refusal(host + " has run a server, so it needs a join token that names it");
        }
        if (earlier.filter(HostToken::named).isPresent()) {
            throw refusal(host + " has joined by name, so it needs a join token that names it");
        }
    }

    private static boolean matches(String pattern, String host) {
        return host.matches("(?i)" + pattern.replace(".", "\\.").replace("*", ".*"));
    }

    private static PbsException refusal(String reason) {
        return PbsError.UNAUTHORIZED.exception().advising(reason);
    }
}
