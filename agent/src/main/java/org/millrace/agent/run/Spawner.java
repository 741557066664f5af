package org.millrace.agent.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.Spool;
import org.millrace.schemas.run.RunId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The process that forks this agent's shepherds and holds the spool's lock. {@code spawner.c} has the protocol. */
final class Spawner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Spawner.class);
    private static final int REQUEST_BYTES = 96;

    private final Process process;
    private final BufferedReader answers;

    enum Answer {
        /** Every later answer about the run reflects the last request to run or finish it. */
        TAKEN,
        /** The record is locked. */
        BUSY,
        /** The record is unlocked or missing. */
        IDLE
    }

    private Spawner(Process process) {
        this.process = process;
        this.answers = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
    }

    static Spawner start(Path shepherd, Spool spool) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(shepherd.toAbsolutePath().toString(), "--serve")
                .directory(spool.runsFolder().toFile())
                .redirectErrorStream(true);
        builder.environment().clear();
        Spawner spawner = new Spawner(builder.start());
        String greeting = spawner.answers.readLine();
        if (!"ready".equals(greeting)) {
            spawner.close();
            throw new IOException(Objects.requireNonNullElse(greeting, shepherd + " ended at once"));
        }
        return spawner;
    }

    void listen(String threadName, BiConsumer<RunId, Answer> onAnswer) {
        Thread listener = new Thread(() -> read(onAnswer), threadName);
        listener.setDaemon(true);
        listener.start();
    }

    private void read(BiConsumer<RunId, Answer> onAnswer) {
        try (answers) {
            for (String line = answers.readLine(); line != null; line = answers.readLine()) {
                String[] words = line.split(" ");
                RunFiles.parse(words[0])
                        .ifPresent(run -> onAnswer.accept(run, Answer.valueOf(words[1].toUpperCase(Locale.ROOT))));
            }
        } catch (IOException e) {
            LOG.debug("The spawner's output ended", e);
        }
    }

    /** The folder of runs, by a path that is short enough for a socket's address. */
    Path shortRunsFolder() {
        return Path.of("/proc/" + process.pid() + "/cwd");
    }

    boolean isAlive() {
        return process.isAlive();
    }

    void run(RunFiles run) {
        send("run", run, 0);
    }

    void finish(RunFiles run) {
        send("finish", run, 0);
    }

    /** Asks for the state of the lock, and has the shepherd, if one is given, read its orders. */
    void look(RunFiles run, long shepherdPid) {
        send("look", run, shepherdPid);
    }

    /** Ends the job with no need for room on the disk. */
    void end(RunFiles run, long shepherdPid) {
        send("end", run, shepherdPid);
    }

    private void send(String verb, RunFiles run, long shepherdPid) {
        byte[] request = (verb + " " + run.name() + " " + shepherdPid).getBytes(UTF_8);
        try {
            process.getOutputStream().write(Arrays.copyOf(request, REQUEST_BYTES));
            process.getOutputStream().flush();
        } catch (IOException e) {
            LOG.debug("The spawner has ended, and its successor will look at every run", e);
        }
    }

    @Override
    public void close() {
        try {
            process.getOutputStream().close();
            process.waitFor(5, TimeUnit.SECONDS);
        } catch (IOException e) {
            LOG.debug("The spawner had already ended", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
