package org.millrace.tools.pbs;

import java.io.PrintWriter;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.millrace.ifl.Ifl;
import org.millrace.model.Version;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;

/** Runs one PBS command, with what all of them share: help, version, and the reporting of failures. */
public final class Invocation {
    private static final int USAGE_STATUS = 2;

    private Invocation() {}

    /** Returns the exit status. The connection is made only if the command needs a cluster. */
    public static int run(PbsCommand command, Caller caller, Supplier<Ifl> connection) {
        Syntax syntax = command.syntax();
        try {
            if (caller.arguments().equals(List.of("--help"))) {
                caller.out().print(syntax.help());
                return 0;
            }
            if (caller.arguments().equals(List.of("--version"))) {
                printVersion(syntax, caller.out());
                return 0;
            }
            Arguments arguments = command.parse(caller.arguments());
            try (Ifl pbs = connection.get()) {
                return command.run(arguments, caller, pbs);
            }
        } catch (UsageException mistake) {
            report(syntax.name(), caller, mistake.getMessage(), mistake.advice());
            caller.err().println(syntax.usage().stripTrailing());
            return USAGE_STATUS;
        } catch (PbsException failure) {
            report(syntax.name(), caller, failure.getMessage(), failure.advice());
            return failure.error().isOutage() ? command.outageStatus() : exitStatus(failure.error());
        } finally {
            caller.out().flush();
            caller.err().flush();
        }
    }

    /** What is left of an error's number in an exit status. */
    public static int exitStatus(PbsError error) {
        return error.code() % 256;
    }

    /** Prints a message and its advice on standard error, each under the command's name, leaving out empty ones. */
    public static void report(String commandName, Caller caller, String message, String advice) {
        Stream.concat(Stream.of(message), advice.lines())
                .filter(line -> !line.isEmpty())
                .forEach(line -> caller.err().println(commandName + ": " + line));
    }

    private static void printVersion(Syntax syntax, PrintWriter out) {
        out.println("pbs_version = " + Version.PBS);
        if (syntax.name().equals("pbsnodes")) {
            // Toil chooses its syntax by looking for "PBSPro" here.
            out.println("Millrace " + Version.MILLRACE + " (PBSPro-compatible)");
        }
    }
}
