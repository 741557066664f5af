package org.millrace.server.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsException;

class RateLimitsTest {
    private static final Identity ALICE = new Identity("alice", "head", List.of());
    private static final Identity BOB = new Identity("bob", "head", List.of());
    private static final Identity ROOT = new Identity("root", "head", List.of());

    private final TreeMap<String, String> settings = new TreeMap<>(
            Map.of("server_accounts", "root@head", "max_user_read_rate", "8", "max_user_change_rate", "8"));
    private final List<Duration> waits = new ArrayList<>();
    private long now;

    /** No time passes while a request waits, as if each had a thread of its own. */
    private final RateLimits limits = new RateLimits(this::config, () -> now, waits::add);

    private Config config() {
        return new Config(List.of(new ConfigObject(ObjectKind.SERVER, "head", 0, settings)));
    }

    private void read(Identity caller, int times) {
        for (int i = 0; i < times; i++) {
            limits.admit(caller, Demand.READ);
        }
    }

    @Test
    void tenSecondsWorthPassAtOnceAndTheRestWaitInTurn() {
        now += Duration.ofHours(1).toNanos();
        read(ALICE, 82);

        assertThat(waits).containsExactly(Duration.ofMillis(125), Duration.ofMillis(250));
    }

    @Test
    void aLongWaitIsRefusedAndCostsNothing() {
        read(ALICE, 160);

        for (int i = 0; i < 100; i++) {
            assertThatThrownBy(() -> read(ALICE, 1))
                    .isInstanceOfSatisfying(
                            PbsException.class,
                            refusal -> assertThat(refusal.advice())
                                    .isEqualTo("alice is over the server's max_user_read_rate of 8 a second"));
        }
        waits.clear();
        now += Duration.ofSeconds(11).toNanos();
        read(ALICE, 8);
        assertThat(waits).isEmpty();
    }

    @Test
    void aFloodOfReadsHoldsUpNoOtherUserNoChangeAndNoManager() {
        read(ALICE, 160);
        waits.clear();

        read(BOB, 80);
        limits.admit(ALICE, Demand.CHANGE);
        read(ROOT, 1000);

        assertThat(waits).isEmpty();
        assertThatThrownBy(() -> read(new Identity("alice", "login", List.of()), 1))
                .isInstanceOf(PbsException.class);
    }

    @Test
    void zeroLiftsTheLimitAtOnce() {
        read(ALICE, 160);
        waits.clear();

        settings.put("max_user_read_rate", "0");
        read(ALICE, 1000);

        assertThat(waits).isEmpty();
    }

    @Test
    void aLongListingIsSlowedButNeverCutOff() {
        List<Integer> listed = new ArrayList<>();

        limits.paced(ALICE, Collections.nCopies(20_000, 1)).forEach(listed::add);

        assertThat(listed).hasSize(20_000);
        assertThat(waits).hasSize(200 - 80);
    }

    @Test
    void bulkSubmissionGoesOnAtTheDefaultRate() {
        settings.remove("max_user_change_rate");
        RateLimits waiting = new RateLimits(this::config, () -> now, wait -> now += wait.toNanos());

        for (int i = 0; i < 15_000; i++) {
            waiting.admit(ALICE, Demand.CHANGE);
        }

        assertThat(Duration.ofNanos(now)).isBetween(Duration.ofMillis(4999), Duration.ofMillis(5001));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneUserHoldsOnlySoManyOfTheListenersThreads(boolean inListings) throws InterruptedException {
        Semaphore asleep = new Semaphore(0);
        CompletableFuture<Void> morning = new CompletableFuture<>();
        RateLimits blocking = new RateLimits(this::config, () -> 0, wait -> {
            asleep.release();
            morning.join();
        });
        Runnable request = () -> blocking.admit(ALICE, Demand.READ);
        Runnable listing =
                () -> blocking.paced(ALICE, Collections.nCopies(100, 1)).forEach(object -> {});
        for (int i = 0; i < 80; i++) {
            request.run();
        }
        for (int i = 0; i < 64; i++) {
            new Thread(inListings ? listing : request).start();
        }
        asleep.acquire(64);
        var unused = morning.completeOnTimeout(null, 30, TimeUnit.SECONDS);

        try {
            assertThatThrownBy(request::run).isInstanceOf(PbsException.class);
            blocking.admit(ALICE, Demand.CHANGE);
            for (int i = 0; i < 17; i++) {
                listing.run();
            }
            assertThat(asleep.availablePermits()).isZero();
        } finally {
            morning.complete(null);
        }
        assertThatThrownBy(() -> blocking.await(ALICE, Demand.READ))
                .as("the listings that did not wait are still owed")
                .isInstanceOf(PbsException.class);
    }
}
