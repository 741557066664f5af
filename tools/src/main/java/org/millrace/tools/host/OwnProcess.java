package org.millrace.tools.host;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.millrace.ifl.Ifl;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.PbsCommands;

/** Runs a PBS command in a JVM of the caller's own. The relay starts it, and names a file that holds the call. */
public final class OwnProcess {
    private OwnProcess() {}

    public static void main(String[] args) throws IOException {
        Hello hello;
        try (DataInputStream call = new DataInputStream(Files.newInputStream(Path.of(args[0])))) {
            hello = Hello.read(call);
        }
        int status;
        try (LocalCaller caller = new LocalCaller(hello)) {
            status = PbsCommands.named(hello.command())
                    .map(command -> Invocation.run(command, caller, Ifl::connect))
                    .orElseGet(() -> UnknownCommand.report(hello.command(), caller));
        }
        System.exit(status);
    }
}
