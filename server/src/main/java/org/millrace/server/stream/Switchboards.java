package org.millrace.server.stream;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.millrace.model.error.Outage;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Switchboard;

/**
 * Carries users' requests to agents, which nothing can connect to. A request waits here while the host is paged, until
 * its agent fetches it and brings the answer. Nothing is stored, so any server will do.
 */
public final class Switchboards implements AutoCloseable {
    private static final Duration VISIT = Duration.ofSeconds(4);

    /** An agent that is fetching calls is back well within this time. */
    private static final Duration BETWEEN_VISITS = Duration.ofSeconds(1);

    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(10);
    private static final int MOST_CALLS_AT_ONCE = 64;

    private final Consumer<String> pager;
    private final Supplier<String> serverName;
    private final Map<String, Board> boards = new ConcurrentHashMap<>();

    /** From a random start, so that an answer meant for an earlier server on this port matches no call. */
    private final AtomicLong numbers =
            new AtomicLong(ThreadLocalRandom.current().nextLong(1L << 50));

    /** @param pager tells a host's agent to come */
    public Switchboards(Consumer<String> pager, Supplier<String> serverName) {
        this.pager = pager;
        this.serverName = serverName;
    }

    /** Only for the host's own agent. */
    public Switchboard of(String host) {
        return board(host);
    }

    /** Fails as in an outage if no answer comes, since the agent may well reach another server. */
    CompletableFuture<StreamReply> ask(String host, RunId run, StreamRequest request) {
        return board(host).ask(new Switchboard.Call(numbers.incrementAndGet(), run, request));
    }

    private Board board(String host) {
        return boards.computeIfAbsent(host, Board::new);
    }

    @Override
    public void close() {
        PbsException stopping = Outage.of(PbsError.UNAVAILABLE, serverName.get());
        boards.values()
                .forEach(board -> board.unanswered.values().forEach(reply -> reply.completeExceptionally(stopping)));
    }

    private final class Board implements Switchboard {
        private final String host;
        private final BlockingQueue<Switchboard.Call> unfetched = new LinkedBlockingQueue<>();
        private final Map<Long, CompletableFuture<StreamReply>> unanswered = new ConcurrentHashMap<>();
        private final AtomicInteger visitors = new AtomicInteger();
        private volatile Instant expectedUntil = Instant.EPOCH;

        Board(String host) {
            this.host = host;
        }

        CompletableFuture<StreamReply> ask(Switchboard.Call call) {
            CompletableFuture<StreamReply> reply = new CompletableFuture<>();
            unanswered.put(call.number(), reply);
            unfetched.add(call);
            pageUntilFetched(call);
            return reply.orTimeout(TIME_TO_ANSWER.toSeconds(), TimeUnit.SECONDS).handle((answer, failure) -> {
                unanswered.remove(call.number());
                unfetched.remove(call);
                if (failure == null) {
                    return answer;
                }
                throw failure instanceof PbsException refusal
                        ? refusal
                        : Outage.of(PbsError.UNAVAILABLE, serverName.get())
                                .advising("the agent of " + host + " does not answer");
            });
        }

        private void pageUntilFetched(Switchboard.Call call) {
            if (!unfetched.contains(call)) {
                return;
            }
            if (visitors.get() == 0 && !Instant.now().isBefore(expectedUntil)) {
                expect();
                pager.accept(host);
            }
            CompletableFuture.delayedExecutor(BETWEEN_VISITS.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(() -> pageUntilFetched(call));
        }

        private void expect() {
            expectedUntil = Instant.now().plus(BETWEEN_VISITS);
        }

        @Override
        public List<Switchboard.Call> awaitCalls() throws InterruptedException {
            List<Switchboard.Call> calls = new ArrayList<>();
            visitors.incrementAndGet();
            try {
                Switchboard.Call first = unfetched.poll(VISIT.toMillis(), TimeUnit.MILLISECONDS);
                if (first != null) {
                    expect();
                    calls.add(first);
                    unfetched.drainTo(calls, MOST_CALLS_AT_ONCE - 1);
                }
            } finally {
                visitors.decrementAndGet();
            }
            return calls;
        }

        @Override
        public void answer(Switchboard.Answer answer) {
            CompletableFuture<StreamReply> waiting = unanswered.get(answer.call());
            if (waiting == null) {
                return;
            }
            if (answer.reply() == null) {
                waiting.completeExceptionally(PbsError.BAD_STATE.exception().advising(answer.refusal()));
            } else {
                waiting.complete(answer.reply());
            }
        }
    }
}
