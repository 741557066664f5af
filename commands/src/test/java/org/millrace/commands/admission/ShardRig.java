package org.millrace.commands.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.owner.MemoryShard;
import org.millrace.owner.Outcome;
import org.millrace.owner.Owner;
import org.millrace.owner.ShardState;
import org.millrace.owner.table.MemoryStore;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand;
import org.millrace.schemas.envelope.CommonEvent.Answered;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.ShardId;

/** One shard with a clock and a log. A refusal is thrown, as a client would see it, and a dead letter fails the test. */
public class ShardRig<S> {
    public static final Identity ROOT = new Identity("root", "head", List.of("root"));
    public static final Identity ALICE = new Identity("alice", "head", List.of("staff", "physics"));
    public static final Identity BOB = new Identity("bob", "head", List.of("staff"));

    private final Owner<S> owner;
    private final MemoryShard<S> shard;
    private final List<EventRecord> log = new ArrayList<>();
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private int requests;

    public ShardRig(Owner<S> owner, ShardId id, Layout layout) {
        this.owner = owner;
        this.shard = new MemoryShard<>(owner, id, layout);
    }

    public static PbsException refused(PbsError error, Runnable request) {
        PbsException refusal = catchThrowableOfType(PbsException.class, request::run);
        assertThat(refusal).as("a refusal with %s", error).isNotNull();
        assertThat(refusal.error())
                .as(refusal.getMessage() + ": " + refusal.advice())
                .isEqualTo(error);
        return refusal;
    }

    public static <C> List<C> sent(Class<C> type, Outcome outcome) {
        return outcome.messages().stream()
                .map(message -> message.record().command())
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    public static <C> C only(Class<C> type, Outcome outcome) {
        assertThat(sent(type, outcome)).hasSize(1);
        return sent(type, outcome).get(0);
    }

    public static List<Answer> answers(Outcome outcome) {
        return outcome.events().stream()
                .map(EventRecord::event)
                .filter(Answered.class::isInstance)
                .map(event -> ((Answered) event).answer())
                .toList();
    }

    /** A request straight from a user. */
    public Outcome ask(Identity caller, Command command) {
        return handle(newOrigin(caller), false, command);
    }

    /** A user's request that another part of the cluster passes on. */
    public Outcome relay(Identity caller, Command command) {
        return handle(newOrigin(caller), true, command);
    }

    /** A message that nobody waits for. */
    public Outcome tell(Command command) {
        return handle(null, true, command);
    }

    public Outcome handle(@Nullable Origin origin, boolean internal, Command command) {
        Outcome outcome = shard.handle(new CommandRecord(origin, internal, command), now);
        log.addAll(outcome.events());
        assertThat(outcome.failure()).isNull();
        answers(outcome).forEach(Answer::orThrow);
        return outcome;
    }

    /** Lets time pass, then ticks once. */
    public Outcome after(Duration time) {
        now = now.plus(time);
        return tell(new CommonCommand.Tick());
    }

    public Instant now() {
        return now;
    }

    public S state() {
        return shard.state().own();
    }

    public Config config() {
        return shard.state().config();
    }

    public void restart() {
        shard.restart();
    }

    public void assertThatReplayGivesTheSameRows() {
        MemoryStore store = new MemoryStore();
        log.forEach(new ShardState<>(owner, store)::apply);
        assertThat(store.rows()).isEqualTo(shard.rows());
    }

    private Origin newOrigin(Identity caller) {
        requests++;
        return new Origin(caller, "request-" + requests, now.plusSeconds(60));
    }
}
