package org.millrace.tools.launcher;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.call.Call;
import org.millrace.model.access.BearerToken;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "revoke",
        description = {
            "Revoke the tokens that match all that is given, at every server.",
            "You may revoke your own, and a manager any."
        },
        footer = {"%nExample:", "  millrace token revoke --user ada"})
final class RevokeTokensCommand implements Runnable {
    @Parameters(
            arity = "0..1",
            paramLabel = "ID",
            description = "An id from `millrace token list`, or the token itself.")
    @Nullable
    String token;

    @Option(names = "--user", paramLabel = "NAME", description = "This user's tokens.")
    @Nullable
    String user;

    @Option(names = "--host", paramLabel = "HOST", description = "Those of this host's agent and of its users.")
    @Nullable
    String host;

    @ParentCommand
    @Nullable
    IssueTokenCommand parent;

    @Override
    public void run() {
        Objects.requireNonNull(parent).requireNoOptions("revoke");
        // A secret must not reach the log, even by mistake.
        String id =
                token == null || token.matches("[0-9a-f]{1,12}") ? token : BearerToken.idOf(BearerToken.hash(token));
        String count = IssueTokenCommand.ask(pbs -> pbs.call(new Call.RevokeTokens(id, user, host)));
        System.out.println("Revoked " + count + (count.equals("1") ? " token." : " tokens."));
    }
}
