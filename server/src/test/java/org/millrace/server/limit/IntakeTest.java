package org.millrace.server.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;

@Timeout(30)
class IntakeTest {
    private final Intake impatient = new Intake(10, 10, Duration.ZERO);
    private final Intake patient = new Intake(10, 10, Duration.ofHours(1));

    private static List<Runnable> fill(Intake intake, String user, int requests) {
        return Stream.generate(() -> intake.enter(user, 0)).limit(requests).toList();
    }

    private static void assertRefused(Intake intake, String user, long bytes) {
        assertThatThrownBy(() -> intake.enter(user, bytes)).isInstanceOfSatisfying(PbsException.class, refusal -> {
            assertThat(refusal.error()).isEqualTo(PbsError.RATE_LIMITED);
            assertThat(refusal.advice()).contains(user, "try again");
        });
    }

    private FutureTask<Runnable> waitFor(String user, long bytes) {
        FutureTask<Runnable> entry = new FutureTask<>(() -> patient.enter(user, bytes));
        Thread thread = new Thread(entry);
        thread.setDaemon(true);
        thread.start();
        while (thread.getState() != Thread.State.TIMED_WAITING && !entry.isDone()) {
            Thread.onSpinWait();
        }
        return entry;
    }

    @Test
    void aFloodIsToldToTryAgainUntilAnAnswerMakesRoom() {
        List<Runnable> taken = fill(impatient, "ada", 10);
        assertRefused(impatient, "ada", 0);

        taken.get(0).run();

        fill(impatient, "ada", 1);
        assertRefused(impatient, "ada", 0);
    }

    @Test
    void aFloodIsFirstHeldBack() throws Exception {
        List<Runnable> taken = fill(patient, "ada", 10);
        FutureTask<Runnable> next = waitFor("ada", 0);
        assertThat(next).isNotDone();

        taken.get(0).run();

        assertThat(next.get()).isNotNull();
    }

    @Test
    void anotherUserGetsInAtOnceAndTakesHalfThePlacesForAsLongAsTheyWantThem() {
        List<Runnable> ada = fill(impatient, "ada", 10);
        List<Runnable> bob = fill(impatient, "bob", 5);
        assertRefused(impatient, "bob", 0);
        ada.subList(0, 5).forEach(Runnable::run);
        assertRefused(impatient, "ada", 0);

        bob.forEach(Runnable::run);

        assertThat(fill(impatient, "ada", 5)).hasSize(5);
    }

    @Test
    void aServerThatHasAnsweredNothingOpensItsFewestPlaces() {
        Intake intake = new Intake(3, 10, Duration.ZERO);

        fill(intake, "ada", 3);

        assertRefused(intake, "ada", 0);
    }

    @Test
    void aLargeScriptGoesAlone() {
        Runnable large = impatient.enter("ada", 16 << 20);
        assertRefused(impatient, "ada", 0);
        large.run();
        fill(impatient, "ada", 1);
        assertRefused(impatient, "ada", 16 << 20);
    }

    @Test
    void onlySoManyThreadsAndBytesWait() {
        fill(patient, "ada", 10);
        assertThat(Stream.generate(() -> waitFor("ada", 0)).limit(64)).noneMatch(FutureTask::isDone);
        assertRefused(patient, "ada", 0);

        fill(patient, "bob", 5);
        assertThat(waitFor("bob", 60 << 20)).isNotDone();
        assertRefused(patient, "bob", 16 << 20);
    }
}
