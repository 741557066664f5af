package org.millrace.server.events;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.Origin;

class AnswersTest {
    private final Origin request = new Origin(
            new Identity("ada", "head", List.of("staff")), "key", Instant.now().plusSeconds(600));

    private final Answers answers = new Answers();

    @Test
    void anAnswerThatHasGrownOldNoLongerStandsForItsName() {
        Instant almostOld = Instant.now().minus(Answers.KEPT).plusMillis(200);
        answers.heard(new CommonEvent.Answered("ada", "key", Answer.of("7.head"), true), almostOld);

        while (answers.find(request).isPresent()) {
            Thread.onSpinWait();
        }

        assertThat(answers.has(RequestName.of(request))).isFalse();
    }

    @Test
    void anAnswerGoesOnlyToThoseWhoAskedTheSame() {
        CompletableFuture<Answer> first = answers.await(request.withDigest("a"));
        CompletableFuture<Answer> rival = answers.await(request.withDigest("b"));

        answers.heard(new CommonEvent.Answered("ada", "key", Answer.of("7.head"), true, "a"), Instant.now());

        assertThat(first.join().text()).isEqualTo("7.head");
        assertThat(rival.join().code()).isEqualTo(PbsError.KEY_REUSED.code());
        assertThat(answers.find(request.withDigest("a"))).contains(first.join());
        assertThat(answers.find(request.withDigest("b"))).contains(rival.join());
    }

    @Test
    void thatHoldsAfterAStartFromASnapshot() {
        answers.heard(new CommonEvent.Answered("ada", "key", Answer.of("7.head"), true, "a"), Instant.now());
        Answers restored = new Answers();

        answers.recent().forEach(restored::heard);

        assertThat(restored.find(request.withDigest("a"))).contains(Answer.of("7.head"));
        assertThat(restored.find(request.withDigest("b")).orElseThrow().code()).isEqualTo(PbsError.KEY_REUSED.code());
    }
}
