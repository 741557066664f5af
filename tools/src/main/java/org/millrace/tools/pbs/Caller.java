package org.millrace.tools.pbs;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.millrace.model.error.PbsError;

/**
 * The process that typed a command. A command may be running inside a server, so this is its only way to files,
 * streams, the environment and the time.
 */
public interface Caller {
    List<String> arguments();

    Map<String, String> environment();

    String workingDirectory();

    int umask();

    boolean inputIsTerminal();

    boolean errorIsTerminal();

    /** From the caller's {@code TZ}, else this machine's. */
    ZoneId zone();

    Instant now();

    /**
     * Reads a file with the caller's rights, stopping after {@code limit} bytes.
     *
     * @throws IOException whose message is only the system's words, such as "No such file or directory"
     */
    byte[] readFile(String path, int limit) throws IOException;

    /** Reads standard input to its end, stopping after {@code limit} bytes. */
    byte[] readInput(int limit) throws IOException;

    /** Replaces a file, with the caller's rights. */
    void writeFile(String path, byte[] content) throws IOException;

    /** Has the job deleted if a signal ends the caller. Only a relay can, and a command that waits for a job has one. */
    default void deleteIfInterrupted(String job) {}

    /** Buffered until flushed or until the command ends. */
    PrintWriter out();

    PrintWriter err();

    /**
     * The caller's terminal. A hosted command has none: it then does not return from this call, and starts again in a
     * process of the caller's own. So ask before anything is read, printed or changed.
     */
    Prompt prompt(Function<String, List<String>> completions);

    /** As with {@link #prompt}, a hosted command starts again. */
    default RawTerminal rawTerminal() {
        throw PbsError.NOT_SUPPORTED.exception().advising("this needs a terminal");
    }

    /** Only a hosted command has one. */
    default Feed feed() {
        throw PbsError.NOT_SUPPORTED.exception().advising("this needs a command host");
    }

    /** False once the caller has gone away, so that a command which waits can stop. */
    boolean isPresent();

    /** Reads lines from a person, with history, and with completions for the line so far. */
    interface Prompt {
        /** Nothing at the end of input. */
        Optional<String> readLine(String prompt);
    }
}
