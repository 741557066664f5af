package org.millrace.server.hook;

import java.util.concurrent.CompletableFuture;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.UserCommand;
import org.slf4j.LoggerFactory;

/** Sends the commands that follow from hooks' verdicts, as the server's account. */
public interface OwnCommands {
    /** Fails only if the outcome is unknown. */
    CompletableFuture<Answer> ask(Address to, Command command);

    /** Makes a change that a hook asked for. Nobody waits for it, so a refusal goes to the log. */
    default CompletableFuture<Void> change(UserCommand command, String hook) {
        return ask(command.address(), command).thenAccept(answer -> {
            if (answer.code() != 0) {
                LoggerFactory.getLogger(OwnCommands.class)
                        .error(
                                "The change that {} made to {} is refused: {} {}",
                                hook,
                                command.address().key(),
                                answer.text(),
                                answer.advice());
            }
        });
    }
}
