package org.millrace.tools.pbs.submit.text;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.Syntax;

/** Why a command will not go on: PBS's message, the text at fault, and what to write instead. */
public final class Refusal extends RuntimeException {
    public static final int FAILURE = 1;
    static final int USAGE = 2;

    private static final long serialVersionUID = 1;

    private final int status;

    /** Empty lines are left out. */
    public Refusal(int status, String... lines) {
        super(String.join("\n", Stream.of(lines).filter(line -> !line.isEmpty()).toList()), null, false, false);
        this.status = status;
    }

    public static Refusal of(PbsException refused, List<String> quotes) {
        return new Refusal(
                Invocation.exitStatus(refused.error()),
                refused.getMessage(),
                String.join("\n", quotes),
                refused.advice());
    }

    /** For a caller that is not at a command line. */
    public PbsException toException() {
        String[] lines = requireNonNull(getMessage()).split("\n", 2);
        PbsError error = Stream.of(PbsError.values())
                .filter(known -> Invocation.exitStatus(known) == status && lines[0].startsWith(known.text()))
                .findFirst()
                .orElse(PbsError.BAD_VALUE);
        String advice = lines.length == 2 ? lines[1] : "";
        // A mark means nothing unless it stays under its text.
        return new PbsException(error, lines[0], advice.contains(" ^") ? advice : advice.replace("\n", "; "));
    }

    /** Prints it, and returns the exit status. */
    public int report(Syntax syntax, Caller caller) {
        requireNonNull(getMessage()).lines().forEach(line -> Invocation.report(syntax.name(), caller, line, ""));
        if (status == USAGE) {
            caller.err().println(syntax.usage().stripTrailing());
        }
        return status;
    }
}
