package org.millrace.tools.pbs.running;

import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Futures;
import org.millrace.model.error.PbsError;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;
import org.millrace.tools.pbs.Caller;

/** Requests to agents that are under way, whose replies are taken as they come. */
final class Replies<K> {
    private static final long CALLER_CHECK_MILLIS = 250;

    private final Caller caller;
    private final Ifl pbs;
    private final BlockingQueue<Arrival<K>> arrived = new LinkedBlockingQueue<>();

    record Arrival<K>(K key, CompletableFuture<StreamReply> outcome) {
        /** Throws the refusal, if it is one. */
        StreamReply reply() {
            return Futures.join(outcome);
        }
    }

    Replies(Caller caller, Ifl pbs) {
        this.caller = caller;
        this.pbs = pbs;
    }

    void ask(K key, StreamRequest request) {
        CompletableFuture<StreamReply> outcome = pbs.stream(request);
        var unused = outcome.whenComplete((reply, failure) -> arrived.add(new Arrival<>(key, outcome)));
    }

    /** Nothing once the caller has gone. */
    Optional<Arrival<K>> next() {
        try {
            while (caller.isPresent()) {
                Arrival<K> arrival = arrived.poll(CALLER_CHECK_MILLIS, TimeUnit.MILLISECONDS);
                if (arrival != null) {
                    return Optional.of(arrival);
                }
            }
            return Optional.empty();
        } catch (InterruptedException stopping) {
            throw PbsError.UNAVAILABLE.exception();
        }
    }
}
