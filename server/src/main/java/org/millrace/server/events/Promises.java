package org.millrace.server.events;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommonEvent.Taken;

/** Passes on what admission promises, which is known before the job's shard answers, to the callers that wait here. */
public final class Promises {
    private final Map<RequestName, CompletableFuture<Answer>> awaited = new ConcurrentHashMap<>();

    /** Listens for the request's promise while the exchange lasts. The exchange is given it, and it may never come. */
    public CompletableFuture<Answer> during(RequestName request, UnaryOperator<CompletableFuture<Answer>> exchange) {
        CompletableFuture<Answer> promise = awaited.computeIfAbsent(request, first -> new CompletableFuture<>());
        try {
            return exchange.apply(promise).whenComplete((answer, failure) -> awaited.remove(request, promise));
        } catch (RuntimeException unsent) {
            awaited.remove(request, promise);
            throw unsent;
        }
    }

    /** From the event log, or sooner from admission itself if that runs in this process. */
    public void heard(Taken taken) {
        Answer promised = taken.promised();
        CompletableFuture<Answer> waiting = awaited.get(new RequestName(taken.user(), taken.requestId()));
        if (promised != null && waiting != null) {
            waiting.complete(promised);
        }
    }
}
