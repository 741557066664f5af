package org.millrace.server.hook.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.millrace.schemas.run.Lookup;

/** One warm {@code python3}, which serves one call at a time. After any failure it is dead. */
final class PythonWorker implements AutoCloseable {
    private static final int LOOK_EVERY_MILLIS = 20;
    private static final int LONGEST_LINE = 32 << 10;
    private static final String DONE = "done";

    private final Process process;

    /** Room for one, as the worker waits after each line. An empty line stands for the end. */
    private final BlockingQueue<String> lines = new ArrayBlockingQueue<>(1);

    private final Thread reader = new Thread(this::readLines, "hook-worker");

    PythonWorker(Path program) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("python3", "-u", program.toString())
                .directory(requireNonNull(program.getParent()).toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("PYTHONUTF8", "1");
        process = builder.start();
        reader.setDaemon(true);
        reader.start();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    HookReply run(CallFolder call, Function<Lookup, Object> lookUp)
            throws IOException, InterruptedException, HookFailure {
        try {
            send(call.root().toString());
            for (String line = nextLine(call); !line.equals(DONE); line = nextLine(call)) {
                Object answer = lookUp.apply(CallFolder.JSON.readValue(line, Lookup.class));
                CallFolder.JSON.writeValue(call.root().resolve("answer.json").toFile(), answer);
                send("");
            }
            return call.readReply();
        } catch (IOException | InterruptedException | HookFailure | RuntimeException failure) {
            ProcessTree.kill(process, call);
            close();
            throw failure;
        }
    }

    private void send(String line) throws IOException {
        process.getOutputStream().write((line + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    private String nextLine(CallFolder call) throws InterruptedException, HookFailure {
        String line;
        do {
            call.requireWithinLimits();
            line = lines.poll(LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
        } while (line == null);
        if (line.isEmpty()) {
            throw HookFailure.because(
                    process.waitFor(1, TimeUnit.SECONDS)
                            ? "python3 exited with status " + process.exitValue()
                            : "it wrote to the worker's own pipe");
        }
        return line;
    }

    private void readLines() {
        try {
            String line;
            do {
                line = readLine();
                lines.put(line);
            } while (!line.isEmpty());
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private String readLine() {
        StringBuilder line = new StringBuilder();
        InputStream input = process.getInputStream();
        try {
            for (int next = input.read(); next != '\n'; next = input.read()) {
                if (next < 0 || line.length() > LONGEST_LINE) {
                    return "";
                }
                line.append((char) next);
            }
        } catch (IOException closed) {
            return "";
        }
        return line.toString();
    }

    /** The fork that waits for the next call ends with its input. */
    @Override
    public void close() {
        reader.interrupt();
        process.destroyForcibly();
    }
}
