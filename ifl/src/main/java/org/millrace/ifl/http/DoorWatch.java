package org.millrace.ifl.http;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.eclipse.jetty.client.CompletableResponseListener;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.util.thread.Scheduler;

/**
 * Gives up on requests to a server that has hung or lost Kafka, so that they can go to another. A slow answer alone is
 * no reason: the server is asked whether it is still worth waiting for.
 */
final class DoorWatch {
    private static final Duration USUAL_ANSWER = Duration.ofSeconds(1);
    private static final Duration LONGEST_FIRST_WAIT = Duration.ofSeconds(5);
    private static final Duration BETWEEN_PROBES = Duration.ofSeconds(2);
    private static final long PROBE_SECONDS = 3;

    private record Probe(CompletableFuture<Boolean> ready, Instant at) {
        boolean isCurrent() {
            return !ready.isDone() || at.plus(USUAL_ANSWER).isAfter(Instant.now());
        }
    }

    private final Scheduler clock;
    private final Function<Door, Request> newProbe;
    private final Map<Door, Probe> probes = new ConcurrentHashMap<>();

    DoorWatch(Scheduler clock, Function<Door, Request> newProbe) {
        this.clock = clock;
        this.newProbe = newProbe;
    }

    /** @param hasAlternative asked only if the answer is slow */
    void watch(
            Door door,
            Request request,
            CompletableFuture<?> answer,
            Duration longPoll,
            BooleanSupplier hasAlternative) {
        Duration wait = Collections.min(List.of(longPoll.plus(USUAL_ANSWER), LONGEST_FIRST_WAIT));
        Scheduler.Task look = clock.schedule(
                () -> {
                    if (hasAlternative.getAsBoolean()) {
                        look(door, request, answer);
                    }
                },
                wait);
        var unused = answer.whenComplete((result, failure) -> look.cancel());
    }

    private void look(Door door, Request request, CompletableFuture<?> answer) {
        if (answer.isDone()) {
            return;
        }
        Probe probe = probes.compute(door, (same, last) -> last != null && last.isCurrent() ? last : probe(door));
        var unused = probe.ready().thenAccept(ready -> {
            if (ready) {
                clock.schedule(() -> look(door, request, answer), BETWEEN_PROBES);
            } else {
                var unusedAbort = request.abort(new IOException("the server is not ready"));
            }
        });
    }

    /** The tag gives probes connections of their own, so that they never queue behind requests. */
    private Probe probe(Door door) {
        Request request = newProbe.apply(door).tag(this).timeout(PROBE_SECONDS, TimeUnit.SECONDS);
        return new Probe(
                new CompletableResponseListener(request)
                        .send()
                        .handle((response, failure) -> failure == null && response.getStatus() == 200),
                Instant.now());
    }
}
