package org.millrace.tools.simulate;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.function.IntConsumer;
import org.millrace.tools.pbs.status.layout.Printable;

/** Says how far a run has come, once it has taken a while: on one line of a terminal, or else a line at a time. */
final class Progress implements IntConsumer, AutoCloseable {
    private static final Duration SILENCE = Duration.ofSeconds(2);
    private static final String CLEAR_LINE = "\r\033[K";

    private final String policy;
    private final int jobs;
    private final PrintWriter err;
    private final boolean onTerminal = errorIsTerminal();
    private long due = System.nanoTime() + SILENCE.toNanos();

    Progress(String policy, int jobs, PrintWriter err) {
        this.policy = Printable.line(policy);
        this.jobs = jobs;
        this.err = err;
    }

    /** Java's own test is of input and output, and the result is often sent to a file. */
    private static boolean errorIsTerminal() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString().matches("/dev/(pts/|tty)\\d*");
        } catch (IOException closed) {
            return false;
        }
    }

    @Override
    public void accept(int done) {
        if (System.nanoTime() - due >= 0) {
            due = System.nanoTime() + Duration.ofMillis(onTerminal ? 250 : 5000).toNanos();
            String line =
                    String.format(Locale.ROOT, "%s: %,d of %,d jobs (%d%%)", policy, done, jobs, 100L * done / jobs);
            err.print(onTerminal ? CLEAR_LINE + line : line + "\n");
            err.flush();
        }
    }

    @Override
    public void close() {
        err.print(onTerminal ? CLEAR_LINE : "");
        err.flush();
    }
}
