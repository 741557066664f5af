package org.millrace.tools.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A machine made of namespaces, with its own name, network, mounts and processes. Closing it ends all that it runs. */
final class Host implements AutoCloseable {
    static final List<String> UNSHARE =
            List.of("unshare", "--net", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc");
    static final Duration PATIENCE = Duration.ofMinutes(3);

    /** A script that has been started, with what it prints on both streams. */
    record Run(Process process, Path output) {
        String printed() throws IOException {
            return Files.readString(output);
        }

        int exitStatus() {
            await().atMost(PATIENCE).until(() -> !process.isAlive());
            return process.exitValue();
        }

        void awaitText(String text) throws IOException {
            await().atMost(PATIENCE).until(() -> !process.isAlive() || printed().contains(text));
            assertThat(printed()).contains(text);
        }
    }

    private final Path scratch;
    private final Process holder;

    /** @param keys holds the SSH key pairs root, alice and host */
    Host(String name, Path keys, Path tarball, Path scratch) throws IOException {
        this.scratch = scratch;
        List<String> command = new ArrayList<>(UNSHARE);
        try (InputStream script = Objects.requireNonNull(Host.class.getResourceAsStream("host.sh"))) {
            command.addAll(List.of("sh", "-c", new String(script.readAllBytes(), UTF_8), "host.sh", name));
        }
        command.addAll(List.of(keys.toString(), tarball.toString(), System.getProperty("java.home")));
        holder = builder(command).redirectErrorStream(true).start();
        assertThat(holder.inputReader().readLine()).isEqualTo("ready");
    }

    private static ProcessBuilder builder(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().clear();
        builder.environment().put("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
        return builder;
    }

    /** Lays the only cable that either host has. */
    void connect(String address, Host other, String otherAddress) throws IOException {
        String cable = "ip link add eth0 netns %d type veth peer name eth0 netns %d".formatted(pid(), other.pid());
        Run laying = launch(List.of("nsenter", "--net", "--target", Long.toString(pid()), "sh", "-c", cable));
        assertThat(laying.exitStatus()).as(laying.printed()).isZero();
        run("root", "ip address add " + address + " dev eth0; ip link set eth0 up");
        other.run("root", "ip address add " + otherAddress + " dev eth0; ip link set eth0 up");
    }

    /** In a login shell that stops at the first failure. */
    Run start(String user, String script) throws IOException {
        List<String> command = new ArrayList<>(List.of("nsenter", "--net", "--mount", "--uts", "--pid", "--target"));
        command.addAll(List.of(Long.toString(pid()), "su", "--login", user, "--command", "set -e\n" + script));
        return launch(command);
    }

    /** What a script that must succeed prints. */
    String run(String user, String script) throws IOException {
        Run run = start(user, script);
        assertThat(run.exitStatus()).as("%s%n%s", script, run.printed()).isZero();
        return run.printed().strip();
    }

    /** What a script that must fail prints. */
    String refusal(String user, String script) throws IOException {
        Run run = start(user, script);
        assertThat(run.exitStatus()).as("%s%n%s", script, run.printed()).isNotZero();
        return run.printed().strip();
    }

    private Run launch(List<String> command) throws IOException {
        Path output = Files.createTempFile(scratch, "output", "");
        Process process = builder(command)
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        return new Run(process, output);
    }

    private long pid() {
        return holder.children().findFirst().orElseThrow().pid();
    }

    @Override
    public void close() throws IOException {
        holder.getOutputStream().close();
        holder.onExit().join();
    }
}
