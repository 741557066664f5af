package org.millrace.tools.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs shell lines as a user would: in one folder, with the checkout's commands on an otherwise bare path. */
public record Shell(Path folder, Map<String, String> environment) {
    /** Tests run in a module's folder. */
    public static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();

    private static final Duration PATIENCE = Duration.ofMinutes(4);

    public record Result(int status, String out, String err) {}

    /** A line that is still running. */
    public record Running(String line, Process process, Path outFile, Path errFile) {
        public String outSoFar() {
            return read(outFile);
        }

        public Result finish() {
            try {
                if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                    process.descendants().forEach(ProcessHandle::destroyForcibly);
                    process.destroyForcibly();
                    throw new AssertionError("`" + line + "` does not end. It printed: " + outSoFar() + read(errFile));
                }
                Result result = new Result(process.exitValue(), outSoFar(), read(errFile));
                Files.delete(outFile);
                Files.delete(errFile);
                return result;
            } catch (IOException | InterruptedException failure) {
                throw new AssertionError(failure);
            }
        }

        private static String read(Path file) {
            try {
                return new String(Files.readAllBytes(file), UTF_8);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    public static Shell in(Path folder, Path millraceHome) {
        return new Shell(
                folder,
                Map.of(
                        "PATH", CHECKOUT.resolve("bin") + ":/usr/local/bin:/usr/bin:/bin",
                        "HOME", folder.toString(),
                        "JAVA_HOME", System.getProperty("java.home"),
                        "LANG", "C.UTF-8",
                        "MILLRACE_HOME", millraceHome.toString()));
    }

    public Shell with(String variable, String value) {
        Map<String, String> changed = new HashMap<>(environment);
        changed.put(variable, value);
        return new Shell(folder, changed);
    }

    public Running start(String line) {
        try {
            Path out = Files.createTempFile("shell", ".out");
            Path err = Files.createTempFile("shell", ".err");
            ProcessBuilder builder = new ProcessBuilder("/bin/bash", "-c", line)
                    .directory(folder.toFile())
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().clear();
            builder.environment().putAll(environment);
            return new Running(line, builder.start(), out, err);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public Result run(String line) {
        return start(line).finish();
    }

    /** The output of a line that must succeed, without its last newline. */
    public String output(String line) {
        Result result = run(line);
        assertThat(result.status()).as("`%s` gave %s", line, result).isZero();
        return result.out().stripTrailing();
    }
}
