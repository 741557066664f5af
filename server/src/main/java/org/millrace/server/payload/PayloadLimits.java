package org.millrace.server.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Stream;
import org.millrace.model.Limits;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.payload.Payload;

/** What a script and an environment may hold, whichever way they come in. */
public final class PayloadLimits {
    private PayloadLimits() {}

    /** @throws PbsException if the payload is past a limit */
    public static Payload checked(Payload payload) {
        if (payload.script().length > Limits.SCRIPT_BYTES) {
            throw PbsError.SCRIPT_TOO_LARGE
                    .exception()
                    .advising("a script may take " + (Limits.SCRIPT_BYTES >> 20) + " MB");
        }
        Stream<String> variables = payload.environment().entrySet().stream()
                .map(variable -> variable.getKey() + "=" + variable.getValue());
        checkPassable("the environment", variables.toList(), Limits.ENVIRONMENT_BYTES);
        checkPassable("the command", payload.command(), Limits.ENVIRONMENT_BYTES);
        checkSize("Submit_arguments", payload.submitArguments().length(), 2L * Limits.ENVIRONMENT_BYTES);
        payload.environment().keySet().stream()
                .filter(name -> name.isEmpty() || name.contains("="))
                .findFirst()
                .ifPresent(name -> {
                    throw PbsError.BAD_VALUE.about("Variable_List").advising("\"" + name + "\" cannot name a variable");
                });
        return payload;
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
