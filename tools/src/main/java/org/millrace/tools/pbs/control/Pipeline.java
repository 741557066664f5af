package org.millrace.tools.pbs.control;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.error.PbsException;

/** Sends many calls without waiting for each, and takes their answers in the order of sending. */
public final class Pipeline {
    static final int MOST_IN_FLIGHT = 256;

    private record Pending(CompletableFuture<String> answer, Consumer<PbsException> onRefusal) {}

    private final Ifl pbs;
    private final Deque<Pending> pending = new ArrayDeque<>();

    public Pipeline(Ifl pbs) {
        this.pbs = pbs;
    }

    /** Sends the call, unless making it fails, which counts as its refusal. An outage is thrown, not handed over. */
    public void send(Supplier<Call> call, Consumer<PbsException> onRefusal) {
        if (pending.size() == MOST_IN_FLIGHT) {
            takeOldest();
        }
        CompletableFuture<String> answer;
        try {
            answer = pbs.callAsync(call.get());
        } catch (PbsException refusal) {
            if (refusal.error().isOutage()) {
                throw refusal;
            }
            answer = CompletableFuture.failedFuture(refusal);
        }
        pending.addLast(new Pending(answer, onRefusal));
    }

    /** Waits for every answer. */
    public void drain() {
        while (!pending.isEmpty()) {
            takeOldest();
        }
    }

    private void takeOldest() {
        Pending oldest = pending.removeFirst();
        try {
            Ifl.await(oldest.answer());
        } catch (PbsException refusal) {
            if (refusal.error().isOutage()) {
                throw refusal;
            }
            oldest.onRefusal().accept(refusal);
        }
    }
}
