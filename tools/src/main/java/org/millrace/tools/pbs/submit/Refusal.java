package org.millrace.tools.pbs.submit;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import org.millrace.model.error.PbsException;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.Syntax;

/** Why a command will not go on: PBS's message, the text at fault, and what to write instead. */
final class Refusal extends RuntimeException {
    static final int FAILURE = 1;
    static final int USAGE = 2;

    private static final long serialVersionUID = 1;

    private final int status;

    /** Empty lines are left out. */
    Refusal(int status, String... lines) {
        super(String.join("\n", Stream.of(lines).filter(line -> !line.isEmpty()).toList()), null, false, false);
        this.status = status;
    }

    static Refusal of(PbsException refused, List<String> quotes) {
        return new Refusal(
                Invocation.exitStatus(refused.error()),
                refused.getMessage(),
                String.join("\n", quotes),
                refused.advice());
    }

    /** Prints it, and returns the exit status. */
    int report(Syntax syntax, Caller caller) {
        requireNonNull(getMessage()).lines().forEach(line -> Invocation.report(syntax.name(), caller, line, ""));
        if (status == USAGE) {
            caller.err().println(syntax.usage().stripTrailing());
        }
        return status;
    }
}
