package org.millrace.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;

/** A real cluster in a temporary folder, driven through the checkout's commands. */
final class LocalCluster implements AutoCloseable {
    private final Path bin;
    private final Path folder;

    LocalCluster() throws IOException {
        bin = Stream.iterate(Path.of("").toAbsolutePath(), place -> place != null, Path::getParent)
                .map(place -> place.resolve("bin"))
                .filter(place -> Files.exists(place.resolve("millrace")))
                .findFirst()
                .orElseThrow(() -> new IOException("run this benchmark from within a checkout"));
        folder = Files.createTempDirectory("millrace-benchmark-");
        // JMH tears nothing down after a failure or Ctrl-C.
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** The output of a shell line that must succeed. */
    String run(String line) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", line)
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.startsWith("PBS_"));
        environment.put("MILLRACE_HOME", folder.resolve("home").toString());
        environment.put("PATH", bin + ":" + environment.getOrDefault("PATH", "/usr/bin:/bin"));
        Process shell = builder.start();
        String output = new String(shell.getInputStream().readAllBytes(), UTF_8).strip();
        if (shell.onExit().join().exitValue() != 0) {
            throw new IOException("`" + line + "` failed: " + output);
        }
        return output;
    }

    /** Repeats a line until it succeeds, for a minute at most. */
    void await(String line) throws IOException {
        run("for _ in $(seq 600); do " + line + " && exit; sleep 0.1; done; exit 1");
    }

    @Override
    public synchronized void close() {
        if (!Files.exists(folder)) {
            return;
        }
        try {
            run("millrace down --kill-jobs || millrace down");
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(file);
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
