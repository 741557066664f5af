package org.millrace.server.kafka;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A question to Kafka that callers who arrive together share, as long as it was asked after they arrived. */
final class SharedLookUp<T> {
    private record Found<T>(long number, T answer) {}

    private final Supplier<T> question;
    private final Lock turn = new ReentrantLock();
    private final AtomicLong begun = new AtomicLong();
    private @Nullable Found<T> last;

    SharedLookUp(Supplier<T> question) {
        this.question = question;
    }

    /** @param patience for others' look-ups. While Kafka is away each fails slowly, and callers must not pile up */
    T get(Duration patience) {
        long begunBeforeArrival = begun.get();
        awaitTurn(patience);
        try {
            if (last == null || last.number() <= begunBeforeArrival) {
                long number = begun.incrementAndGet();
                last = new Found<>(number, question.get());
            }
            return last.answer();
        } finally {
            turn.unlock();
        }
    }

    private void awaitTurn(Duration patience) {
        try {
            if (!turn.tryLock(patience.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new TimeoutException("an earlier look-up is still unanswered");
            }
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        }
    }
}
