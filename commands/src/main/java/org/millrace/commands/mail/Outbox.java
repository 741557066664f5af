package org.millrace.commands.mail;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.millrace.model.error.PbsError;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.mail.Letter;
import org.millrace.schemas.mail.MailCommand;
import org.millrace.schemas.mail.MailEvent;
import org.millrace.schemas.mail.MailRow.OutboxCounts;
import org.millrace.schemas.mail.MailRow.WaitingLetter;

/** The letters of one job shard that no server has taken, in the order that they are due. */
public final class Outbox {
    private static final int MOST_WAITING = 5000;
    private static final Duration LONGEST_WAIT = Duration.ofDays(1);
    private static final Duration SHORTEST_DELAY = Duration.ofSeconds(10);
    private static final int DROPPED_AT_ONCE = 200;

    /** A server must still be listening when it is granted a letter, or nobody would send it. */
    private static final Duration TIME_TO_HEAR = Duration.ofSeconds(15);

    private final Table<WaitingLetter> letters;
    private final Table<OutboxCounts> counts;

    /** Kept on the heap, as a shard is asked for its deadline after every command. */
    private Optional<WaitingLetter> first;

    public Outbox(Store store) {
        letters = new Table<>(store, "letter", WaitingLetter.class);
        counts = new Table<>(store, "outbox", OutboxCounts.class);
        first = readFirst(letters);
    }

    public static <S> void addTo(Rules.Builder<S> rules, Function<S, Outbox> outbox) {
        rules.on(
                        MailCommand.TakeLetter.class,
                        (state, command, step) -> outbox.apply(state).take(command, step))
                .on(
                        MailCommand.ReturnLetter.class,
                        (state, command, step) -> outbox.apply(state).putOff(command.letter(), step))
                .apply(
                        MailEvent.LetterPosted.class,
                        (state, event, at) -> outbox.apply(state).add(event.letter()))
                .apply(
                        MailEvent.LetterTaken.class,
                        (state, event, at) -> outbox.apply(state).remove(event.due(), event.number()))
                .apply(
                        MailEvent.LetterDropped.class,
                        (state, event, at) -> outbox.apply(state).removeFirst());
    }

    public Optional<WaitingLetter> first() {
        return first;
    }

    /** When the first letter has waited too long. */
    public Optional<Instant> nextExpiry() {
        return first.map(letter -> letter.due().plus(LONGEST_WAIT));
    }

    public void dropExpired(Step step) {
        for (int dropped = 0;
                dropped < DROPPED_AT_ONCE
                        && nextExpiry()
                                .filter(expiry -> !expiry.isAfter(step.now()))
                                .isPresent();
                dropped++) {
            dropFirst("no server took it for a day", step);
        }
    }

    void post(Letter letter, Step step) {
        post(letter, step.now(), step.now(), step);
    }

    private void post(Letter letter, Instant writtenAt, Instant due, Step step) {
        if (counts().waiting() >= MOST_WAITING) {
            dropFirst("the outbox is full", step);
        }
        step.emit(new MailEvent.LetterPosted(new WaitingLetter(counts().nextNumber(), writtenAt, due, letter)));
    }

    private void dropFirst(String reason, Step step) {
        step.emit(new MailEvent.LetterDropped(first.orElseThrow().letter().subject(), reason));
    }

    private void take(MailCommand.TakeLetter command, Step step) {
        if (step.now().plus(TIME_TO_HEAR).isAfter(step.origin().orElseThrow().deadline())) {
            throw PbsError.EXPIRED.exception();
        }
        if (letters.get(key(command.due(), command.number())).isEmpty()) {
            throw PbsError.BAD_STATE.saying("the letter has been taken already");
        }
        step.emit(new MailEvent.LetterTaken(command.due(), command.number()));
    }

    /** It waits for as long again as it has so far, so the pauses double. */
    private void putOff(WaitingLetter letter, Step step) {
        Duration waited = Duration.between(letter.writtenAt(), step.now());
        if (waited.compareTo(LONGEST_WAIT) > 0) {
            throw PbsError.EXPIRED.saying("the mailer has put it off for a day");
        }
        Duration delay = waited.compareTo(SHORTEST_DELAY) > 0 ? waited : SHORTEST_DELAY;
        post(letter.letter(), letter.writtenAt(), step.now().plus(delay), step);
    }

    private void add(WaitingLetter letter) {
        letters.put(key(letter.due(), letter.number()), letter);
        counts.put(Key.ALL, new OutboxCounts(letter.number() + 1, counts().waiting() + 1));
        if (first.filter(earlier -> !earlier.due().isAfter(letter.due())).isEmpty()) {
            first = Optional.of(letter);
        }
    }

    private void removeFirst() {
        first.ifPresent(letter -> remove(letter.due(), letter.number()));
    }

    private void remove(Instant due, long number) {
        letters.remove(key(due, number));
        counts.put(Key.ALL, new OutboxCounts(counts().nextNumber(), counts().waiting() - 1));
        first = readFirst(letters);
    }

    private OutboxCounts counts() {
        return counts.get(Key.ALL).orElse(new OutboxCounts(0, 0));
    }

    private static Optional<WaitingLetter> readFirst(Table<WaitingLetter> letters) {
        return letters.first(Key.ALL, 1).stream().findFirst();
    }

    private static Key key(Instant due, long number) {
        return Key.of(due.toEpochMilli()).and(number);
    }
}
