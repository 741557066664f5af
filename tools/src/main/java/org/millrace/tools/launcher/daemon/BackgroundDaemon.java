package org.millrace.tools.launcher.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.millrace.ifl.ClusterHome;

/**
 * A daemon in a session of its own, holding none of its starter's streams. It takes its settings on standard input, and
 * reports on standard output until it is ready: a line for each step, whose first letter says what it is.
 */
public final class BackgroundDaemon {
    private static final char PROGRESS = 'P';
    private static final char READY = 'R';
    private static final char FAILED = 'F';

    private BackgroundDaemon() {}

    /** Returns once a job can be submitted. */
    public static void start(HomeFolder home, ClusterSettings settings, Daemon.Watcher watcher)
            throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(
                        "setsid",
                        Installation.current().javaScript().toString(),
                        "daemon",
                        BackgroundDaemon.class.getName(),
                        home.root().toString())
                .directory(home.root().toFile())
                .redirectError(home.standardError().toFile());
        builder.environment().put("ROCKSDB_SHAREDLIB_DIR", home.scratch().toString());
        Process daemon = builder.start();
        try (OutputStream input = daemon.getOutputStream()) {
            settings.toProperties().store(input, null);
        }
        List<String> strayLines = new ArrayList<>();
        try (BufferedReader report = daemon.inputReader(UTF_8)) {
            for (String line = report.readLine(); line != null; line = report.readLine()) {
                char kind = line.startsWith(":", 1) ? line.charAt(0) : ' ';
                switch (kind) {
                    case PROGRESS -> watcher.progress(line.substring(2));
                    case READY -> {
                        watcher.ready(line.substring(2));
                        return;
                    }
                    case FAILED -> {
                        daemon.waitFor();
                        throw new LaunchException(line.substring(2));
                    }
                    default -> strayLines.add(line);
                }
            }
        }
        throw diedSilently(home, daemon.waitFor(), strayLines);
    }

    private static LaunchException diedSilently(HomeFolder home, int status, List<String> printed) throws IOException {
        String firstWords = Stream.concat(printed.stream(), Files.readAllLines(home.standardError()).stream())
                .findFirst()
                .map(line -> " (" + line + ")")
                .orElse("");
        return new LaunchException("the daemon ended with status %d while starting%s. Its logs are in %s."
                .formatted(status, firstWords, home.log().getParent()));
    }

    public static void main(String[] args) throws IOException {
        Properties settings = new Properties();
        settings.load(System.in);
        try {
            Daemon.run(new HomeFolder(new ClusterHome(Path.of(args[0]))), new ClusterSettings(settings), new Report());
        } catch (LaunchException failure) {
            Report.line(FAILED, LaunchException.describe(failure));
            System.exit(1);
        }
        System.exit(0);
    }

    private static final class Report implements Daemon.Watcher {
        static void line(char kind, String text) {
            System.out.println(kind + ":" + text.replace('\n', ' '));
        }

        @Override
        public void progress(String step) {
            line(PROGRESS, step);
        }

        @Override
        public void ready(String summary) {
            line(READY, summary);
            System.out.close();
        }
    }
}
