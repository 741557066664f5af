package org.millrace.server.gateway;

import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.millrace.ifl.call.Submission;
import org.millrace.model.config.StoredSize;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.payload.Payload;
import org.millrace.server.events.OpenSubmissions;
import org.millrace.server.limit.Intake;
import org.millrace.server.payload.PayloadLimits;
import org.millrace.server.payload.Payloads;

/** Takes a submission in: checks its size, stores its payload, and only then sends the command that names it. */
final class Submissions {
    /** With more open than this, a shard has fallen behind. Callers then wait for it, which holds them back. */
    private static final int MOST_PROMISED = 5 * Intake.PLACES;

    /** A user with fewer open is not the cause, and is not held back. */
    private static final int FEW = 50;

    private static final int FLOOD = 100;

    private final AtomicInteger underWay = new AtomicInteger();
    private final OpenSubmissions open;
    private final Commander commander;
    private final Payloads payloads;

    Submissions(Commander commander, Payloads payloads, OpenSubmissions open) {
        this.open = open;
        this.commander = commander;
        this.payloads = payloads;
    }

    CompletableFuture<Answer> submit(Origin origin, Submission job) {
        Payload payload = checkedPayload(origin, job);
        String name = Payloads.newName(origin.caller().user(), origin.requestId());
        AdmissionCommand.Submit command = CallTranslation.commandFor(job, name);
        if (origin.screening() != null && origin.screening().refusal() != null) {
            return request(origin, command);
        }
        // Not on the producer's thread, which must never wait for itself.
        return gathered(() -> payloads.write(name, payload))
                .thenComposeAsync(stored -> request(origin, command), Gateway.CONTINUATIONS)
                .whenComplete((answer, failure) -> underWay.decrementAndGet())
                .thenApplyAsync(
                        answer -> {
                            if (Payloads.isNeedlessAfter(answer)) {
                                payloads.discard(name, payload);
                            }
                            return answer;
                        },
                        Gateway.CONTINUATIONS);
    }

    private CompletableFuture<Void> gathered(Supplier<CompletableFuture<Void>> write) {
        Executor when = FloodGate.passage(underWay.incrementAndGet() > FLOOD);
        return CompletableFuture.completedFuture(write).thenComposeAsync(Supplier::get, when);
    }

    /** Roughly, of what the server holds while it works on the job. */
    static long bytesOf(Submission job) {
        return job.script().length
                + StoredSize.of(job.environment())
                + StoredSize.of(job.attributes())
                + job.submitArguments().length()
                + job.command().stream().mapToLong(String::length).sum();
    }

    private CompletableFuture<Answer> request(Origin origin, AdmissionCommand.Submit command) {
        try {
            // A promise does not say whether it was made to another request under the same key.
            return hasRoomForPromise(origin.caller().user()) && origin.digest() == null
                    ? commander.submit(origin, command)
                    : commander.request(origin, command);
        } catch (PbsException tooLarge) {
            return CompletableFuture.completedFuture(Answer.refusing(tooLarge));
        }
    }

    private boolean hasRoomForPromise(String user) {
        return open.count() < MOST_PROMISED || open.countOf(user) < FEW;
    }

    static Payload checkedPayload(Origin origin, Submission job) {
        if (origin.caller().groups().isEmpty()) {
            throw PbsError.BAD_USER
                    .exception()
                    .advising("the server's host has no account for "
                            + origin.caller().user());
        }
        return PayloadLimits.checked(
                new Payload(job.script(), job.command(), new TreeMap<>(job.environment()), job.submitArguments()));
    }
}
