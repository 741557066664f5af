package org.millrace.tools.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;

/** A shell line on a real pseudo-terminal, which util-linux's {@code script} provides. The test is at its keyboard. */
public final class Pty implements AutoCloseable {
    private final Shell shell;
    private final Path screen;
    private final Process script;
    private final String device;

    /** The terminal has 30 rows of 100 columns. Afterwards the screen says whether its modes are as they were. */
    public Pty(Shell shell, String line) throws IOException {
        this.shell = shell;
        screen = Files.createTempFile(shell.folder(), "screen", "");
        String session = "trap : INT; tty; stty rows 30 cols 100; modes=$(stty -g); " + line
                + "; echo status=$?; test $modes = $(stty -g) && echo modes restored";
        // A build that runs in the background ignores SIGINT, and passes that on.
        ProcessBuilder builder = new ProcessBuilder(
                        "env", "--default-signal=INT", "script", "-qfc", session, "/dev/null")
                .directory(shell.folder().toFile())
                .redirectErrorStream(true)
                .redirectOutput(screen.toFile());
        builder.environment().clear();
        builder.environment()
                .putAll(shell.with("TERM", "vt100").with("SHELL", "/bin/sh").environment());
        script = builder.start();
        device = await("(/dev/pts/\\d+)\\s");
    }

    public void type(String keys) throws IOException {
        script.getOutputStream().write(keys.getBytes(UTF_8));
        script.getOutputStream().flush();
    }

    public void resize(int rows, int columns) {
        shell.output("stty -F " + device + " rows " + rows + " cols " + columns);
    }

    /** Waits for the screen to show this, and returns its last group. */
    public String await(String regex) {
        Pattern pattern = Pattern.compile(regex);
        Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(shown()).containsPattern(pattern));
        Matcher found = pattern.matcher(shown());
        return found.find() ? found.group(found.groupCount()) : "";
    }

    /** The JVM that {@code qsub -I} has become. */
    public ProcessHandle qsub() {
        return script.descendants()
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .findFirst()
                .orElseThrow();
    }

    public String shown() {
        try {
            return new String(Files.readAllBytes(screen), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() {
        script.descendants().forEach(ProcessHandle::destroyForcibly);
        script.destroyForcibly();
    }
}
