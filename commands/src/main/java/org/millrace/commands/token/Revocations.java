package org.millrace.commands.token;

import java.util.List;
import org.millrace.model.access.BearerToken;
import org.millrace.model.access.Role;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.token.TokenCommand.RevokeTokens;
import org.millrace.schemas.token.TokenEvent.TokensDropped;
import org.millrace.schemas.token.TokenRow;
import org.millrace.schemas.token.TokenRow.HostToken;
import org.millrace.schemas.token.TokenRow.Token;

/** Users revoke their own tokens, and managers any. */
final class Revocations {
    /** Keeps each event far below the size of a record. */
    private static final int IN_ONE_EVENT = 1000;

    private Revocations() {}

    static void revoke(Tokens tokens, RevokeTokens command, Step step) {
        if (command.id() == null && command.user() == null && command.host() == null) {
            throw PbsError.INVALID_REQUEST.exception().advising("give a token's id, a user or a host");
        }
        if (command.user() != null && !command.user().equals(step.caller().user())) {
            step.require(Role.MANAGER);
        }
        List<String> hashes = tokens.inReachOf(step.caller(), step.config()).stream()
                .filter(token -> Tokens.isValid(token, step.now()) && matches(token, command))
                .map(TokenRow::hash)
                .toList();
        if (hashes.isEmpty() && command.id() != null) {
            throw PbsError.BAD_VALUE
                    .saying("no such token")
                    .advising("`millrace token list` shows those that you may revoke");
        }
        for (int from = 0; from < hashes.size(); from += IN_ONE_EVENT) {
            step.emit(
                    new TokensDropped(List.copyOf(hashes.subList(from, Math.min(hashes.size(), from + IN_ONE_EVENT)))));
        }
        step.answer(Answer.of(Integer.toString(hashes.size())));
    }

    /** A host's tokens are its agent's and its users', since whoever held the host could have made those. */
    private static boolean matches(TokenRow token, RevokeTokens wanted) {
        if (wanted.id() != null && !wanted.id().equals(BearerToken.idOf(token.hash()))) {
            return false;
        }
        if (token instanceof Token ofUser) {
            return (wanted.user() == null
                            || wanted.user().equals(ofUser.holder().user()))
                    && (wanted.host() == null
                            || wanted.host().equalsIgnoreCase(ofUser.holder().host()));
        }
        return wanted.user() == null
                && (wanted.host() == null
                        || (token instanceof HostToken ofHost && wanted.host().equalsIgnoreCase(ofHost.host())));
    }
}
