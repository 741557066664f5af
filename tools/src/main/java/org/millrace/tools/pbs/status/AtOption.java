package org.millrace.tools.pbs.status;

import java.time.Instant;
import org.millrace.ifl.Ifl;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.calendar.TypedTime;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** {@code --at TIME}, by which a command shows the past. */
public final class AtOption {
    public static final Syntax.Option OPTION =
            new Syntax.Option("at", "time", "as things were then: 2030-01-31T12:00, or \"2h ago\"");

    private AtOption() {}

    /** The cluster as of the time given, if one is. */
    public static Ifl applied(Arguments arguments, Caller caller, Ifl pbs) {
        return arguments
                .value(OPTION.name())
                .map(text -> pbs.at(parse(text, caller)))
                .orElse(pbs);
    }

    private static Instant parse(String text, Caller caller) {
        return TypedTime.parse(text, caller.now(), caller.zone())
                .orElseThrow(
                        () -> new UsageException(Allowed.quoted(text) + " is not a time", "write " + TypedTime.FORMS));
    }
}
