package org.millrace.tools.faults.site;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;

/** The daemon of one host. Nothing restarts it but the suite, so that no death goes unnoticed. */
public final class Service {
    private static final Duration TIME_TO_BE_READY = Duration.ofMinutes(3);

    private final Host host;
    private final List<String> program;
    private final Path console;
    private final Callable<Boolean> readiness;
    private volatile Process process;

    Service(Host host, List<String> program, Path console, Callable<Boolean> readiness) {
        this.host = host;
        this.program = program;
        this.console = console;
        this.readiness = readiness;
    }

    public Host host() {
        return host;
    }

    public void start() throws IOException {
        process = new ProcessBuilder(host.command(program))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(console.toFile()))
                .start();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public void awaitReady() throws Exception {
        Instant deadline = Instant.now().plus(TIME_TO_BE_READY);
        while (true) {
            if (!isAlive()) {
                throw new IllegalStateException(host + " has exited with " + process.exitValue() + ": see " + console);
            }
            if (readiness.call()) {
                return;
            }
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException(host + " is not ready after " + TIME_TO_BE_READY.toSeconds() + " s");
            }
            Thread.sleep(500);
        }
    }

    public void kill() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }

    public void signal(String name) throws IOException, InterruptedException {
        Programs.run("sh", "-c", "kill -" + name + " " + process.pid());
    }
}
