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
        inWaitingRoom(caller, hasPlace -> await(caller, demand, hasPlace ? LONGEST_WAIT : Duration.ZERO));
    }

    /** @param waiter told whether there is a place in which it may wait */
    private void inWaitingRoom(Identity caller, Consumer<Boolean> waiter) {
        Semaphore own = threadsByUser.computeIfAbsent(caller.user(), user -> new Semaphore(MOST_WAITING_OF_ONE_USER));
        if (!own.tryAcquire()) {
            waiter.accept(false);
            return;
        }
        boolean hasPlace = threads.tryAcquire();
        try {
            waiter.accept(hasPlace);
        } finally {
            threads.release(hasPlace ? 1 : 0);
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
                    payForMore(caller);
                }
                return source.next();
            }
        };
    }

    /** A listing cannot be refused midway. With no place to wait it goes on, and the user's next requests pay for it. */
    private void payForMore(Identity caller) {
        Duration wait = book(caller, Demand.READ, ChronoUnit.FOREVER.getDuration());
        if (!wait.isZero()) {
            inWaitingRoom(caller, hasPlace -> {
                if (hasPlace) {
                    pause.accept(wait);
                }
            });
        }
    }

    private void await(Identity caller, Demand demand, Duration patience) {
        Duration wait = book(caller, demand, patience);
        if (!wait.isZero()) {
            pause.accept(wait);
        }
    }

    /** Returns the time until the caller's turn. */
    private Duration book(Identity caller, Demand demand, Duration patience) {
        Config now = config.get();
        long rate = now.server().number(demand.attribute()).orElse(0L);
        if (rate == 0 || now.roleOf(caller) == Role.MANAGER) {
            return Duration.ZERO;
        }
        return allowances
                .computeIfAbsent(new Share(caller.user(), demand), share -> new Allowance(nanoClock.getAsLong()))
                .book(rate, patience, nanoClock.getAsLong())
                .orElseThrow(() -> PbsError.RATE_LIMITED
                        .exception()
                        .advising(caller.user() + " is over the server's " + demand.attribute() + " of " + rate
                                + " a second"));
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
