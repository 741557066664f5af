package org.millrace.schemas.mail;

import java.time.Instant;
import org.millrace.schemas.envelope.Command;

/** From the servers, to a job shard's outbox. */
public sealed interface MailCommand extends Command {
    /** Granted once for each letter. */
    record TakeLetter(Instant due, long number) implements MailCommand {}

    /** The mailer did not accept it, and asked to be tried later. */
    record ReturnLetter(MailRow.WaitingLetter letter) implements MailCommand {}
}
