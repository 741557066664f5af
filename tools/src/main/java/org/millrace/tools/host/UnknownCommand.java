package org.millrace.tools.host;

import java.util.stream.Collectors;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.PbsCommands;

/** The relay takes the command from the name that it was called by, which a link can get wrong. */
final class UnknownCommand {
    private static final int NOT_FOUND_STATUS = 127;

    private UnknownCommand() {}

    /** Returns the exit status. */
    static int report(String name, Caller caller) {
        String known = PbsCommands.all().stream()
                .map(command -> command.syntax().name())
                .collect(Collectors.joining(" "));
        Invocation.report(name, caller, "no PBS command has this name", "the commands are " + known);
        caller.err().flush();
        return NOT_FOUND_STATUS;
    }
}
