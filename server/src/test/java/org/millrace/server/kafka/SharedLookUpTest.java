package org.millrace.server.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;

class SharedLookUpTest {
    private static final Duration LONG = Duration.ofSeconds(30);

    private final AtomicInteger asked = new AtomicInteger();
    private final CompletableFuture<Boolean> kafkaAnswers =
            new CompletableFuture<Boolean>().completeOnTimeout(true, LONG.toSeconds(), TimeUnit.SECONDS);
    private final SharedLookUp<Integer> lookUp = new SharedLookUp<>(() -> {
        int number = asked.incrementAndGet();
        kafkaAnswers.join();
        return number;
    });

    /** Returns once the caller has to wait, which is for Kafka (untimed) or for its turn (timed). */
    private FutureTask<Integer> arrive(Thread.State waiting) {
        FutureTask<Integer> answer = new FutureTask<>(() -> lookUp.get(LONG));
        Thread caller = new Thread(answer);
        caller.start();
        while (caller.getState() != waiting && caller.isAlive()) {
            Thread.onSpinWait();
        }
        return answer;
    }

    @Test
    void thoseWhoArriveDuringALookUpShareTheNext() throws ExecutionException, InterruptedException {
        FutureTask<Integer> first = arrive(Thread.State.WAITING);
        FutureTask<Integer> second = arrive(Thread.State.TIMED_WAITING);
        FutureTask<Integer> third = arrive(Thread.State.TIMED_WAITING);

        kafkaAnswers.complete(true);

        assertThat(List.of(first.get(), second.get(), third.get())).containsExactly(1, 2, 2);
        assertThat(lookUp.get(Duration.ZERO)).isEqualTo(3);
    }

    @Test
    void nobodyWaitsBeyondTheirPatienceForAnothersLookUp() throws ExecutionException, InterruptedException {
        FutureTask<Integer> first = arrive(Thread.State.WAITING);

        assertThatThrownBy(() -> lookUp.get(Duration.ofMillis(1))).isInstanceOf(TimeoutException.class);

        kafkaAnswers.complete(true);
        assertThat(first.get()).isOne();
    }
}
