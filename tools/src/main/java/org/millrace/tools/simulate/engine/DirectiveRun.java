package org.millrace.tools.simulate.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.millrace.ifl.Ifl;
import org.millrace.tools.launcher.daemon.LaunchException;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.qmgr.Qmgr;

/** One run of the real {@code qmgr}, with its input and output in memory. */
final class DirectiveRun implements Caller {
    private final Directives input;
    private final Instant now;
    private final StringWriter printed = new StringWriter();
    private final StringWriter complaints = new StringWriter();

    private DirectiveRun(Directives input, Instant now) {
        this.input = input;
        this.now = now;
    }

    /** Returns what it printed, or fails with its complaint about the first bad directive. It closes the client. */
    static String run(Directives input, Ifl pbs, Instant now) {
        DirectiveRun run = new DirectiveRun(input, now);
        if (Invocation.run(new Qmgr(), run, () -> pbs) != 0) {
            throw new LaunchException(
                    input.source() + ":\n" + run.complaints.toString().strip());
        }
        return run.printed.toString();
    }

    @Override
    public List<String> arguments() {
        return List.of("-a");
    }

    @Override
    public Map<String, String> environment() {
        return Map.of();
    }

    @Override
    public String workingDirectory() {
        return "/";
    }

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
    public ZoneId zone() {
        return ZoneId.systemDefault();
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public byte[] readFile(String path, int limit) throws IOException {
        throw new IOException("hooks do not run in a simulation");
    }

    @Override
    public byte[] readInput(int limit) {
        return input.text().getBytes(UTF_8);
    }

    @Override
    public void writeFile(String path, byte[] content) throws IOException {
        throw new IOException("a simulation exports nothing");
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
