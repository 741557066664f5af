package org.millrace.tools.faults.site;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs programs that are expected to end. */
public final class Programs {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    /** @param output standard output, and then standard error if it failed */
    public record Result(int status, String output) {}

    private Programs() {}

    public static Result attempt(List<String> command) throws IOException, InterruptedException {
        Path out = Files.createTempFile("program", ".out");
        Path err = Files.createTempFile("program", ".err");
        try {
            Process process = new ProcessBuilder(command)
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                process.destroyForcibly();
                throw new IOException(command + " does not end");
            }
            int status = process.exitValue();
            return new Result(status, Files.readString(out) + (status == 0 ? "" : Files.readString(err)));
        } finally {
            Files.delete(out);
            Files.delete(err);
        }
    }

    /** The output of a program that must succeed. */
    static String run(List<String> command) throws IOException, InterruptedException {
        Result result = attempt(command);
        if (result.status() != 0) {
            throw new IOException(command + " gave " + result);
        }
        return result.output();
    }

    static String run(String... command) throws IOException, InterruptedException {
        return run(List.of(command));
    }
}
