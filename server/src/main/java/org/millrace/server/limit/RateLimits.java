package org.millrace.server.limit;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;

/**
 * Holds back a user who asks for more than their share of this server. A request waits for its turn, in its own
 * thread, and is refused only if the wait would be long. Managers are never held back.
 */
public final class RateLimits {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    /** So that a listing of every job costs more than a look at one. */
    private static final int OBJECTS_IN_ONE_READ = 100;

    /** The threads of the HTTP listener that may be waiting. One Java client has up to 64 connections. */
    private static final int MOST_WAITING = 160;

    private static final int MOST_WAITING_OF_ONE_USER = 64;

    /** By name alone, or a user would have a share for each host. */
    private record Share(String user, Demand demand) {}

    private final Supplier<Config> config;
    private final LongSupplier nanoClock;
    private final Consumer<Duration> pause;
    private final Map<Share, Allowance> allowances = new ConcurrentHashMap<>();
    private final Semaphore threads = new Semaphore(MOST_WAITING);
    private final Map<String, Semaphore> threadsByUser = new ConcurrentHashMap<>();

    public RateLimits(Supplier<Config> config) {
        this(config, System::nanoTime, RateLimits::sleep);
    }

    RateLimits(Supplier<Config> config, LongSupplier nanoClock, Consumer<Duration> pause) {
        this.config = config;
        this.nanoClock = nanoClock;
        this.pause = pause;
    }

    /** For a request on one of the HTTP listener's threads, of which only so many may wait. */
    public void admit(Identity caller, Demand demand) {
        Semaphore own = threadsByUser.computeIfAbsent(caller.user(), user -> new Semaphore(MOST_WAITING_OF_ONE_USER));
        if (!own.tryAcquire()) {
            await(caller, demand, Duration.ZERO);
            return;
        }
        boolean mayWait = threads.tryAcquire();
        try {
            await(caller, demand, mayWait ? LONGEST_WAIT : Duration.ZERO);
        } finally {
            threads.release(mayWait ? 1 : 0);
            own.release();
        }
    }

    /** For a request that has a thread of its own. */
    void await(Identity caller, Demand demand) {
        await(caller, demand, LONGEST_WAIT);
    }

    /** The same objects, at the pace that the caller's share allows. */
    public <T> Iterable<T> paced(Identity caller, Iterable<T> objects) {
        return () -> new Iterator<>() {
            private final Iterator<T> source = objects.iterator();
            private long given;

            @Override
            public boolean hasNext() {
                return source.hasNext();
            }

            @Override
            public T next() {
                if (++given % OBJECTS_IN_ONE_READ == 0) {
                    await(caller, Demand.READ, ChronoUnit.FOREVER.getDuration());
                }
                return source.next();
            }
        };
    }

    private void await(Identity caller, Demand demand, Duration patience) {
        Config now = config.get();
        long rate = now.server().number(demand.attribute()).orElse(0L);
        if (rate == 0 || now.roleOf(caller) == Role.MANAGER) {
            return;
        }
        Duration wait = allowances
                .computeIfAbsent(new Share(caller.user(), demand), share -> new Allowance(nanoClock.getAsLong()))
                .book(rate, patience, nanoClock.getAsLong())
                .orElseThrow(() -> PbsError.RATE_LIMITED
                        .exception()
                        .advising(caller.user() + " is over the server's " + demand.attribute() + " of " + rate
                                + " a second"));
        if (!wait.isZero()) {
            pause.accept(wait);
        }
    }

    private static void sleep(Duration time) {
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw PbsError.UNAVAILABLE.exception();
        }
    }
}
