package org.millrace.server.events;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommonEvent.Answered;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.snapshot.SnapshotItem.RecentAnswer;

/** The answers that owners have given lately, and those that callers are waiting for. */
public final class Answers {
    /** As long as an owner may remember a request, since it does not answer every retry itself. */
    public static final Duration KEPT = Duration.ofMinutes(31);

    private record Given(
            Instant at, Answer answer, @Nullable String digest) {
        /** Whoever asks something else under the same name is told so, and does not get the first one's answer. */
        Answer to(Origin request) {
            return digest == null || request.digest() == null || digest.equals(request.digest())
                    ? answer
                    : Answer.refusing(
                            PbsError.KEY_REUSED.exception().advising("repeat that request exactly, or use a new key"));
        }
    }

    private final Map<RequestName, Given> given = new LinkedHashMap<>();
    private final Map<RequestName, CompletableFuture<Given>> awaited = new HashMap<>();

    public synchronized Optional<Answer> find(Origin request) {
        return Optional.ofNullable(given.get(RequestName.of(request)))
                .filter(found -> isRecent(found.at()))
                .map(found -> found.to(request));
    }

    /** An old answer does not count, since its name may be used again for a new request. */
    synchronized boolean has(RequestName request) {
        Given found = given.get(request);
        return found != null && isRecent(found.at());
    }

    /** Completes with the request's answer, or fails with a {@link TimeoutException} once its deadline is past. */
    public synchronized CompletableFuture<Answer> await(Origin request) {
        return find(request).map(CompletableFuture::completedFuture).orElseGet(() -> {
            RequestName name = RequestName.of(request);
            CompletableFuture<Given> answer = awaited.computeIfAbsent(name, absent -> new CompletableFuture<>());
            long millis = Duration.between(Instant.now(), request.deadline()).toMillis();
            return answer.orTimeout(Math.max(1, millis), TimeUnit.MILLISECONDS)
                    .whenComplete((result, failure) -> forget(name, answer))
                    .thenApply(found -> found.to(request));
        });
    }

    private synchronized void forget(RequestName name, CompletableFuture<Given> answer) {
        awaited.remove(name, answer);
    }

    /** Oldest first. */
    public synchronized List<RecentAnswer> recent() {
        dropOld();
        return given.entrySet().stream()
                .map(entry -> new RecentAnswer(
                        entry.getKey().user(),
                        entry.getKey().requestId(),
                        entry.getValue().at(),
                        entry.getValue().answer(),
                        entry.getValue().digest()))
                .toList();
    }

    public void heard(RecentAnswer kept) {
        heard(new Answered(kept.user(), kept.requestId(), kept.answer(), false, kept.digest()), kept.at());
    }

    void heard(Answered answered, Instant at) {
        if (!isRecent(at)) {
            return;
        }
        RequestName name = new RequestName(answered.user(), answered.requestId());
        Given heard = new Given(at, answered.answer(), answered.digest());
        CompletableFuture<Given> waiting;
        synchronized (this) {
            dropOld();
            given.putIfAbsent(name, heard);
            waiting = awaited.remove(name);
        }
        if (waiting != null) {
            waiting.complete(heard);
        }
    }

    /** The server is stopping: nobody waits any longer. */
    void abandon() {
        List<CompletableFuture<Given>> waiting;
        synchronized (this) {
            waiting = List.copyOf(awaited.values());
        }
        waiting.forEach(answer -> answer.completeExceptionally(new TimeoutException("the server is stopping")));
    }

    private void dropOld() {
        Iterator<Given> oldestFirst = given.values().iterator();
        while (oldestFirst.hasNext() && !isRecent(oldestFirst.next().at())) {
            oldestFirst.remove();
        }
    }

    private static boolean isRecent(Instant at) {
        return at.plus(KEPT).isAfter(Instant.now());
    }
}
