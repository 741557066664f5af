package org.millrace.server.gateway;

import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.millrace.ifl.call.Submission;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.payload.Payload;
import org.millrace.server.payload.PayloadLimits;
import org.millrace.server.payload.Payloads;

/** Takes a submission in: checks its size, stores its payload, and only then sends the command that names it. */
final class Submissions {
    private final Commander commander;
    private final Payloads payloads;

    Submissions(Commander commander, Payloads payloads) {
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
        return payloads.write(name, payload)
                .thenComposeAsync(stored -> request(origin, command), Gateway.CONTINUATIONS)
                .thenApplyAsync(
                        answer -> {
                            if (answer.code() != 0) {
                                payloads.discard(name, payload);
                            }
                            return answer;
                        },
                        Gateway.CONTINUATIONS);
    }

    private CompletableFuture<Answer> request(Origin origin, AdmissionCommand.Submit command) {
        try {
            return commander.request(origin, command);
        } catch (PbsException tooLarge) {
            return CompletableFuture.completedFuture(Answer.refusing(tooLarge));
        }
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
