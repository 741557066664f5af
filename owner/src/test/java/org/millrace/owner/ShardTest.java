package org.millrace.owner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.millrace.owner.ScriptedOwner.NOON;
import static org.millrace.owner.ScriptedOwner.request;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobRef;
import org.millrace.owner.table.MemoryStore;
import org.millrace.owner.table.Store;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand.Tick;
import org.millrace.schemas.envelope.CommonEvent.Answered;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.registry.RegistryUnavailableException;

class ShardTest {
    private final MemoryShard<ScriptedOwner.Words> shard =
            new MemoryShard<>(new ScriptedOwner(), ShardId.ADMISSION, Layout.DEFAULT);

    private static Answer answerOf(Outcome outcome) {
        return ((Answered) outcome.events().get(outcome.events().size() - 1).event()).answer();
    }

    private List<String> words() {
        return shard.state().own().index();
    }

    @Test
    void aRetryGetsTheFirstAnswerAndHasNoEffectEvenPastItsDeadline() {
        shard.handle(request("1", "one"), NOON);
        shard.restart();

        Outcome retry = shard.handle(request("1", "two"), NOON.plus(Duration.ofMinutes(14)));

        assertThat(answerOf(retry)).isEqualTo(Answer.of("heard one"));
        assertThat(words()).containsExactly("one");
    }

    @Test
    void aRequestThatWasHandedOverIsNotHandedOverAgain() {
        Outcome first = shard.handle(request("1", "pass"), NOON);
        Outcome retry = shard.handle(request("1", "pass"), NOON);

        assertThat(first.messages()).singleElement().satisfies(message -> {
            assertThat(message.to()).isEqualTo(ShardId.jobs(1));
            assertThat(message.record().origin()).isEqualTo(request("1", "pass").origin());
        });
        assertThat(first.events()).noneMatch(event -> event.event() instanceof Answered);
        assertThat(retry.messages()).isEmpty();
    }

    @Test
    void aLateRequestIsRefused() {
        assertThat(answerOf(shard.handle(request("1", "one"), NOON.plusSeconds(61)))
                        .code())
                .isEqualTo(PbsError.EXPIRED.code());
        assertThat(words()).isEmpty();
    }

    @Test
    void aRefusalUndoesWhatTheStepHadDone() {
        Outcome outcome = shard.handle(request("1", "refuse"), NOON);

        assertThat(outcome.events()).hasSize(1);
        assertThat(answerOf(outcome).code()).isEqualTo(PbsError.BAD_STATE.code());
        assertThat(outcome.failure()).isNull();
        assertThat(words()).isEmpty();
    }

    @Test
    void aFaultAnswersTheSenderAndStopsNothing() {
        Outcome outcome = shard.handle(request("1", "crash"), NOON);
        shard.handle(request("2", "next"), NOON);

        assertThat(answerOf(outcome).code()).isEqualTo(PbsError.INTERNAL.code());
        assertThat(outcome.failure()).contains("a bug");
        assertThat(words()).containsExactly("next");
    }

    @Test
    void aFaultInFindingTheNextDeadlineIsReportedByATickAndStopsNothing() {
        shard.handle(request("1", "timeless"), NOON);

        assertThat(shard.nextDeadline().orElseThrow()).isBefore(NOON);
        assertThat(shard.handle(new CommandRecord(null, true, new Tick()), NOON).failure())
                .contains("out of range");
        assertThat(answerOf(shard.handle(request("2", "next"), NOON))).isEqualTo(Answer.of("heard next"));
    }

    @Test
    void aStoreThatCannotBeReadLeavesTheCommandUndecided() {
        RuntimeException outage = new RegistryUnavailableException("no registry to read an old row with", null);
        Store failing = new Store() {
            @Override
            public Row get(String key) {
                if (key.startsWith("receipt")) {
                    throw outage;
                }
                return null;
            }

            @Override
            public void put(String key, Row row) {}

            @Override
            public void remove(String key) {}

            @Override
            public List<Map.Entry<String, Row>> range(String from, String to, int limit) {
                return List.of();
            }
        };
        Shard<?> blind = new Shard<>(new ScriptedOwner(), ShardId.ADMISSION, Layout.DEFAULT, failing);

        assertThatThrownBy(() -> blind.handle(request("1", "one"), NOON)).isSameAs(outage);
    }

    @Test
    void aUserCannotSendAnOwnersCommandOrOneForAnotherShard() {
        Origin origin = request("1", "").origin();
        Command elsewhere = new JobCommand.Hold(new JobRef(1, null), "u");

        assertThat(answerOf(shard.handle(new CommandRecord(origin, false, new Tick()), NOON))
                        .code())
                .isEqualTo(PbsError.UNAUTHORIZED.code());
        assertThat(answerOf(shard.handle(new CommandRecord(request("2", "").origin(), false, elsewhere), NOON))
                        .advice())
                .contains("jobs/0");
    }

    @Test
    void oldRequestsAreForgottenOnATick() {
        shard.handle(request("1", "one"), NOON);
        Instant due = shard.nextDeadline().orElseThrow();

        shard.handle(new CommandRecord(null, true, new Tick()), due);

        assertThat(due).isAfter(NOON.plus(Duration.ofMinutes(10)));
        assertThat(shard.nextDeadline()).isEmpty();
        assertThat(shard.rows().keySet()).noneMatch(key -> key.startsWith("receipt"));
    }

    @Test
    void eventsAloneRebuildTheStore() {
        MemoryStore rebuilt = new MemoryStore();
        ShardState<?> replay = new ShardState<>(new ScriptedOwner(), rebuilt);

        Stream.of("one", "refuse", "pass", "crash", "two")
                .forEach(
                        word -> shard.handle(request(word, word), NOON).events().forEach(replay::apply));

        assertThat(rebuilt.rows()).isEqualTo(shard.rows());
    }

    @Test
    void rulesWithAGapCannotBeBuilt() {
        assertThatThrownBy(() -> Rules.of(OwnerKind.JOBS).build()).hasMessageContaining("Hold");
    }
}
