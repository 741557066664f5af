package org.millrace.tools.pbs;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Endpoint;

/** A caller whose files, input and output are in memory. */
public final class FakeCaller implements Caller {
    public final Map<String, String> environment =
            new HashMap<>(Map.of("HOME", "/home/alice", "LOGNAME", "alice", "PATH", "/usr/bin:/bin"));
    public final Map<String, byte[]> files = new HashMap<>();
    public final Deque<String> typedLines = new ArrayDeque<>();
    public byte[] input = new byte[0];
    public boolean terminal;
    public Instant now = Instant.parse("2026-12-25T12:00:00Z");

    private final List<String> arguments;
    private final StringWriter printed = new StringWriter();
    private final StringWriter complained = new StringWriter();
    private final PrintWriter out = new PrintWriter(printed);
    private final PrintWriter err = new PrintWriter(complained);

    public FakeCaller(String... arguments) {
        this.arguments = List.of(arguments);
    }

    /** Runs a command against this endpoint, and returns its exit status. */
    public int run(PbsCommand command, Endpoint endpoint) {
        return Invocation.run(
                command, this, () -> new Ifl(endpoint, UUID.randomUUID().toString()));
    }

    public String stdout() {
        return printed.toString();
    }

    public String stderr() {
        return complained.toString();
    }

    @Override
    public List<String> arguments() {
        return arguments;
    }

    @Override
    public Map<String, String> environment() {
        return environment;
    }

    @Override
    public String workingDirectory() {
        return "/home/alice";
    }

    @Override
    public int umask() {
        return 022;
    }

    @Override
    public boolean inputIsTerminal() {
        return terminal;
    }

    @Override
    public boolean errorIsTerminal() {
        return terminal;
    }

    @Override
    public ZoneId zone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public byte[] readFile(String path, int limit) throws IOException {
        byte[] content = files.get(path);
        if (content == null) {
            throw new IOException("No such file or directory");
        }
        return Arrays.copyOf(content, Math.min(limit, content.length));
    }

    @Override
    public byte[] readInput(int limit) {
        return Arrays.copyOf(input, Math.min(limit, input.length));
    }

    @Override
    public void writeFile(String path, byte[] content) {
        files.put(path, content);
    }

    @Override
    public PrintWriter out() {
        return out;
    }

    @Override
    public PrintWriter err() {
        return err;
    }

    @Override
    public Prompt prompt(Function<String, List<String>> completions) {
        return prompt -> Optional.ofNullable(typedLines.poll());
    }

    @Override
    public boolean isPresent() {
        return true;
    }
}
