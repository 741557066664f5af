package org.millrace.tools.launcher.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.millrace.ifl.ClusterHome;
import org.millrace.tools.Installation;
import org.millrace.tools.LaunchException;
import org.millrace.tools.launcher.daemon.Daemon;
import org.millrace.tools.launcher.home.ClusterSettings;
import org.millrace.tools.launcher.home.HomeFolder;
import org.millrace.tools.launcher.home.Member;

/**
 * A daemon in a session of its own, holding none of its starter's streams. It takes its settings on standard input, and
 * reports on standard output until it is ready: a line for each step, whose first letter says what it is.
 */
public final class BackgroundDaemon {
    private static final char PROGRESS = 'P';
    private static final char READY = 'R';
    private static final char FAILED = 'F';

    private final HomeFolder home;
    private final Member member;
    private final Process process;

    private BackgroundDaemon(HomeFolder home, Member member, Process process) {
        this.home = home;
        this.member = member;
        this.process = process;
    }

    static BackgroundDaemon launch(HomeFolder home, Member member, ClusterSettings settings) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        "setsid",
                        Installation.current().javaScript().toString(),
                        member.part() == Member.Part.AGENT ? "agent" : "daemon",
                        BackgroundDaemon.class.getName(),
                        home.root().toString(),
                        member.part().name(),
                        member.name())
                .directory(home.root().toFile())
                .redirectError(home.standardError(member).toFile());
        builder.environment()
                .put(
                        "ROCKSDB_SHAREDLIB_DIR",
                        Files.createDirectories(home.scratch(member)).toString());
        Process process = builder.start();
        try (OutputStream input = process.getOutputStream()) {
            settings.toProperties().store(input, null);
        }
        return new BackgroundDaemon(home, member, process);
    }

    /** Returns the daemon's own words for being ready. */
    String awaitReady(Consumer<String> progress) throws IOException, InterruptedException {
        List<String> strayLines = new ArrayList<>();
        try (BufferedReader report = process.inputReader(UTF_8)) {
            for (String line = report.readLine(); line != null; line = report.readLine()) {
                char kind = line.startsWith(":", 1) ? line.charAt(0) : ' ';
                switch (kind) {
                    case PROGRESS -> progress.accept(line.substring(2));
                    case READY -> {
                        return line.substring(2);
                    }
                    case FAILED -> {
                        process.waitFor();
                        throw new LaunchException(line.substring(2));
                    }
                    default -> strayLines.add(line);
                }
            }
        }
        throw diedSilently(process.waitFor(), strayLines);
    }

    private LaunchException diedSilently(int status, List<String> printed) throws IOException {
        String firstWords = Stream.concat(printed.stream(), Files.readAllLines(home.standardError(member)).stream())
                .findFirst()
                .map(line -> " (" + line + ")")
                .orElse("");
        return new LaunchException("%s ended with status %d while starting%s. Its logs are in %s."
                .formatted(member.equals(Member.WHOLE) ? "the daemon" : member, status, firstWords, home.logs()));
    }

    public static void main(String[] args) throws IOException {
        Properties values = new Properties();
        values.load(System.in);
        ClusterSettings settings = new ClusterSettings(values);
        try {
            Daemon.run(
                    new HomeFolder(new ClusterHome(Path.of(args[0]))),
                    new Member(Member.Part.valueOf(args[1]), args[2]),
                    new Report(),
                    settings.isSplit() ? new SplitProcess(settings) : new WholeCluster(settings));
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
