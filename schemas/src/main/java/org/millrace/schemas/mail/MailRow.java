package org.millrace.schemas.mail;

import java.time.Instant;
import org.millrace.schemas.envelope.Row;

/** A job shard's outbox. */
public sealed interface MailRow extends Row {
    /** @param due when a server may take it, which is later than {@code writtenAt} once a mailer has put it off */
    record WaitingLetter(long number, Instant writtenAt, Instant due, Letter letter) implements MailRow {}

    record OutboxCounts(long nextNumber, int waiting) implements MailRow {}
}
