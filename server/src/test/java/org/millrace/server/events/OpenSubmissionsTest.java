package org.millrace.server.events;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class OpenSubmissionsTest {
    private static final RequestName FIRST = new RequestName("ada", "1");
    private static final RequestName SECOND = new RequestName("ada", "2 screened");

    private final Set<RequestName> answered = new HashSet<>();
    private final OpenSubmissions open = new OpenSubmissions(answered::contains);

    private void see(RequestName request) {
        open.seen(new RecordHeaders().add(OpenSubmissions.mark(request)));
    }

    private boolean mayRead() {
        return open.awaitClosed(Duration.ZERO);
    }

    @Test
    void aNewServerKnowsNothingOfEarlierPromises() {
        assertThat(mayRead()).isFalse();
        open.closeThrough(open.lastPlace());
        assertThat(mayRead()).isTrue();
    }

    @Test
    void aReadWaitsForEveryAnswerWhateverTheirOrder() {
        open.closeThrough(0);
        see(FIRST);
        see(SECOND);

        open.answered(SECOND);
        assertThat(mayRead()).isFalse();
        open.answered(FIRST);
        assertThat(mayRead()).isTrue();
    }

    @Test
    @Timeout(30)
    void aReadDoesNotWaitForLaterSubmissions() throws Exception {
        open.closeThrough(0);
        see(FIRST);
        FutureTask<Boolean> read = new FutureTask<>(() -> open.awaitClosed(Duration.ofHours(1)));
        Thread reader = new Thread(read);
        reader.start();
        while (reader.getState() != Thread.State.TIMED_WAITING) {
            Thread.onSpinWait();
        }

        see(SECOND);
        open.answered(FIRST);

        assertThat(read.get()).isTrue();
    }

    @Test
    void neitherAnAnsweredRequestNorAnotherProducersCommandHoldsAReadUp() {
        open.closeThrough(0);
        answered.add(FIRST);
        see(FIRST);
        open.seen(new RecordHeaders());
        open.seen(new RecordHeaders().add(OpenSubmissions.mark(FIRST).key(), new byte[] {'x'}));

        assertThat(mayRead()).isTrue();
    }

    @Test
    void aDrainClosesOnlyWhatWentBeforeIt() {
        see(FIRST);
        long place = open.lastPlace();
        see(SECOND);

        open.closeThrough(place);

        assertThat(open.count()).isEqualTo(1);
        assertThat(mayRead()).isFalse();
    }

    @Test
    void eachUsersAreCounted() {
        RequestName ofAnother = new RequestName("bob", "1");
        see(FIRST);
        see(FIRST);
        long place = open.lastPlace();
        see(SECOND);
        see(ofAnother);
        assertThat(open.countOf("ada")).isEqualTo(2);

        open.closeThrough(place);
        open.answered(FIRST);
        open.answered(ofAnother);

        assertThat(open.countOf("ada")).isEqualTo(1);
        assertThat(open.countOf("bob")).isZero();
    }
}
