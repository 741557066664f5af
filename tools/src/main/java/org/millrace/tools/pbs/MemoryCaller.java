package org.millrace.tools.pbs;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Stands in for the caller of a command that no process has typed. Its streams are in memory, and it has no files. */
public record MemoryCaller(
        List<String> arguments,
        Map<String, String> environment,
        String workingDirectory,
        byte[] input,
        Instant now,
        ZoneId zone,
        StringWriter printed,
        StringWriter complaints)
        implements Caller {
    private static final String NO_FILES = "files cannot be used here";

    @Override
    public int umask() {
        return 077;
    }

    @Override
    public boolean inputIsTerminal() {
        return false;
    }

    @Override
    public boolean errorIsTerminal() {
        return false;
    }

    @Override
    public byte[] readFile(String path, int limit) throws IOException {
        throw new IOException(NO_FILES);
    }

    @Override
    public byte[] readInput(int limit) {
        return Arrays.copyOf(input, Math.min(limit, input.length));
    }

    @Override
    public void writeFile(String path, byte[] content) throws IOException {
        throw new IOException(NO_FILES);
    }

    @Override
    public PrintWriter out() {
        return new PrintWriter(printed);
    }

    @Override
    public PrintWriter err() {
        return new PrintWriter(complaints);
    }

    @Override
    public Prompt prompt(Function<String, List<String>> completions) {
        return prompt -> Optional.empty();
    }

    @Override
    public boolean isPresent() {
        return true;
    }
}
