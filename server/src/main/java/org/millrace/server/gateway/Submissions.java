package org.millrace.server.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.millrace.ifl.call.Submission;
import org.millrace.model.Limits;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.payload.Payload;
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
        if (origin.caller().groups().isEmpty()) {
            throw PbsError.BAD_USER
                    .exception()
                    .advising("the server's host has no account for "
                            + origin.caller().user());
        }
        Payload payload = payloadOf(job);
        String name = Payloads.newName(origin.caller().user(), origin.requestId());
        AdmissionCommand.Submit command = CallTranslation.commandFor(job, name);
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

    private static Payload payloadOf(Submission job) {
        if (job.script().length > Limits.SCRIPT_BYTES) {
            throw PbsError.SCRIPT_TOO_LARGE
                    .exception()
                    .advising("a script may take " + (Limits.SCRIPT_BYTES >> 20) + " MB");
        }
        Stream<String> variables =
                job.environment().entrySet().stream().map(variable -> variable.getKey() + "=" + variable.getValue());
        checkPassable("the environment", variables.toList(), Limits.ENVIRONMENT_BYTES);
        checkPassable("the command", job.command(), Limits.ENVIRONMENT_BYTES);
        checkSize("Submit_arguments", job.submitArguments().length(), 2L * Limits.ENVIRONMENT_BYTES);
        job.environment().keySet().stream()
                .filter(name -> name.isEmpty() || name.contains("="))
                .findFirst()
                .ifPresent(name -> {
                    throw PbsError.BAD_VALUE.about("Variable_List").advising("\"" + name + "\" cannot name a variable");
                });
        return new Payload(job.script(), job.command(), new TreeMap<>(job.environment()), job.submitArguments());
    }

    /** What Linux could not hand to a program is refused now, not when the job starts. */
    private static void checkPassable(String what, List<String> words, int limit) {
        long total = 0;
        for (String word : words) {
            if (word.indexOf('\0') >= 0) {
                throw PbsError.BAD_VALUE.exception().advising(what + " holds a NUL character");
            }
            int bytes = word.getBytes(UTF_8).length + 1;
            total += bytes;
            checkSize(what, total, limit);
            checkSize("one entry of " + what, bytes, Limits.WORD_BYTES);
        }
    }

    private static void checkSize(String what, long bytes, long limit) {
        if (bytes > limit) {
            throw PbsError.TOO_LARGE.exception().advising(what + " may take " + (limit >> 10) + " KB");
        }
    }
}
