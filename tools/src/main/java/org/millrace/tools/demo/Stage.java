package org.millrace.tools.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.tools.Installation;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.home.Polling;
import picocli.CommandLine.Help.Ansi;

/** A throwaway folder and cluster, and a shell in it that the audience watches. It is cleared even after Ctrl-C. */
final class Stage implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private record Outcome(int status, String output) {}

    private final Installation installation;
    private final Path folder;
    private volatile boolean struck;

    private Stage(Installation installation, Path folder) {
        this.installation = installation;
        this.folder = folder;
    }

    static Stage set(Installation installation) throws IOException {
        Path temporary = Path.of(System.getenv().getOrDefault("TMPDIR", "/tmp")).toAbsolutePath();
        Stage stage = new Stage(installation, Files.createTempDirectory(temporary, "millrace-demo-"));
        Runtime.getRuntime().addShutdownHook(new Thread(stage::close));
        return stage;
    }

    void announce(String title) {
        System.out.println("\n" + styled("== " + title, "bold,cyan"));
    }

    void say(String remark) {
        System.out.println("\n" + styled("# " + remark, "cyan"));
    }

    void write(String name, String content) {
        try {
            Files.writeString(folder.resolve(name), content);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Shows a command and its output, and returns the output. The demo ends if the command fails. */
    String type(String command) {
        System.out.println("\n" + styled("$ " + command, "bold"));
        return succeed(command, System.out::println);
    }

    /** The output of a command that the audience does not see. */
    String read(String command) {
        return succeed(command, line -> {});
    }

    void awaitState(String job, String state) {
        await("qstat -xf '" + job + "' | grep -q 'job_state = " + state + "'");
    }

    /** Repeats a command, unseen, until it succeeds. */
    void await(String command) {
        try {
            if (!Polling.until(
                    PATIENCE, () -> struck || run(command, line -> {}).status() == 0)) {
                throw new LaunchException("the demo waited in vain for `" + command + "`");
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private synchronized String succeed(String command, Consumer<String> audience) {
        if (struck) {
            throw new LaunchException("the demo was interrupted");
        }
        Outcome outcome = run(command, audience);
        if (outcome.status() != 0) {
            throw new LaunchException("the demo stops here: `" + command + "` exited with " + outcome.status());
        }
        return outcome.output();
    }

    private Outcome run(String command, Consumer<String> audience) {
        ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", command)
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.startsWith("PBS_"));
        environment.put("MILLRACE_HOME", folder.resolve("cluster").toString());
        environment.put("PATH", installation.bin() + ":" + environment.getOrDefault("PATH", "/usr/bin:/bin"));
        try {
            Process shell = builder.start();
            try (BufferedReader lines = shell.inputReader(UTF_8)) {
                String output = lines.lines().peek(audience).collect(Collectors.joining("\n"));
                return new Outcome(shell.onExit().join().exitValue(), output);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void removeFolder() {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        } catch (IOException failure) {
            throw new LaunchException("cannot remove " + folder, failure);
        }
    }

    private static String styled(String text, String style) {
        // Only the markup is interpreted, since a command may hold "|@".
        return Ansi.AUTO.string("@|" + style + " TEXT|@").replace("TEXT", text);
    }

    @Override
    public synchronized void close() {
        if (!struck) {
            struck = true;
            run("millrace down --kill-jobs || millrace down", line -> {});
            removeFolder();
            System.out.println("\nThe demo's cluster is stopped and its folder removed.");
        }
    }
}
