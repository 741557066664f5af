package org.millrace.owner;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.millrace.model.Limits;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobRef;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.codec.Families;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.token.TokenCommand.AddToken;
import org.millrace.schemas.token.TokenEvent.TokenAdded;
import org.millrace.schemas.token.TokenRow.Token;

/** An owner for testing the loop itself. It stores each word that it is sent, and then does what the word says. */
public final class ScriptedOwner implements Owner<ScriptedOwner.Words> {
    public static final Instant NOON = Instant.parse("2026-01-01T12:00:00Z");
    public static final Identity ADA = new Identity("ada", "head", List.of("staff"));

    /** A table, and an index of it on the heap. */
    public record Words(Table<Token> table, List<String> index) {}

    public static CommandRecord request(String requestId, String word) {
        return new CommandRecord(new Origin(ADA, requestId, NOON.plusSeconds(60)), false, new AddToken(word, 0, null));
    }

    @Override
    public OwnerKind kind() {
        return OwnerKind.ADMISSION;
    }

    @Override
    public Words open(Store store) {
        Table<Token> table = new Table<>(store, "word", Token.class);
        return new Words(
                table, new ArrayList<>(table.all().stream().map(Token::hash).toList()));
    }

    @Override
    public Rules<Words> rules() {
        Rules.Builder<Words> rules = Rules.of(kind());
        Families.members(kind().commands())
                .forEach(type -> rules.on(
                        type.asSubclass(Command.class), (words, command, step) -> obey((AddToken) command, step)));
        Families.members(kind().events())
                .forEach(type -> rules.apply(
                        type.asSubclass(Event.class), (words, event, at) -> keep(words, (TokenAdded) event)));
        return rules.build();
    }

    @Override
    public Optional<Instant> nextDeadline(Words words, Config config) {
        if (words.index().contains("timeless")) {
            throw new ArithmeticException("a deadline out of range");
        }
        return Optional.empty();
    }

    private static void obey(AddToken command, Step step) {
        String word = command.hash();
        step.emit(new TokenAdded(word, ADA, step.now()));
        switch (word) {
            case "refuse" -> throw PbsError.BAD_STATE.exception();
            case "crash" -> throw new IllegalStateException("a bug");
            case "pass" -> step.handOver(Address.job(9), new JobCommand.Hold(new JobRef(9, null), "u"));
            case "promise" -> {
                step.handOver(Address.job(9), new JobCommand.Hold(new JobRef(9, null), "u"));
                step.promise(Answer.of("certain"));
            }
            case "promise too much" -> {
                step.handOver(
                        Address.job(9), new JobCommand.Hold(new JobRef(9, null), "u".repeat(Limits.RECORD_BYTES)));
                step.promise(Answer.of("never"));
            }
            case "swell" -> step.emit(new TokenAdded("x".repeat(Limits.RECORD_BYTES), ADA, step.now()));
            default -> step.answer(Answer.of("heard " + word));
        }
    }

    private static void keep(Words words, TokenAdded event) {
        words.table().put(Key.of(event.hash()), new Token(event.hash(), event.holder(), event.expiresAt()));
        words.index().add(event.hash());
    }
}
