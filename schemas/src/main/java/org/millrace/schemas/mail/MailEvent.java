package org.millrace.schemas.mail;

import java.time.Instant;
import org.millrace.schemas.envelope.Event;

/** What happens in a job shard's outbox. No event sends anything, so a replay sends nothing. */
public sealed interface MailEvent extends Event {
    record LetterPosted(MailRow.WaitingLetter letter) implements MailEvent {}

    /** One server, and no other, is to hand it to the mailer. */
    record LetterTaken(Instant due, long number) implements MailEvent {}

    /** The letter that waited longest is given up. */
    record LetterDropped(String subject, String reason) implements MailEvent {}
}
