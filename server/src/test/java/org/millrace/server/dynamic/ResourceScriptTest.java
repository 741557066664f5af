package org.millrace.server.dynamic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.schemas.dynamic.DynamicCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;

class ResourceScriptTest {
    private static final Duration AMPLE = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    private String script(String body, String mode) throws IOException {
        Path file = Files.writeString(folder.resolve("count"), "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode))
                .toString();
    }

    @Test
    void theFirstLineReachesTheScheduler() throws Exception {
        String echo = script("echo \" $1\"; echo more", "rwx------");
        Config config = running("procs !" + echo + " 7,cput !" + echo + " junk,file !" + folder.resolve("absent"));
        CompletableFuture<Map<Address, Command>> sent = new CompletableFuture<>();

        try (DynamicResources resources =
                new DynamicResources(() -> config, (to, command) -> sent.complete(Map.of(to, command)), () -> true)) {
            resources.start();

            assertThat(sent)
                    .succeedsWithin(AMPLE)
                    .isEqualTo(Map.of(
                            Address.DEFAULT_SCHEDULER,
                            new DynamicCommand.ReportResources(
                                    new TreeMap<>(Map.of("procs", "7", "cput", "", "file", "")))));
        }
    }

    @Test
    void aNewScriptIsRunBeforeTheNextRound() throws Exception {
        String echo = script("echo $1", "rwx------");
        AtomicReference<Config> config = new AtomicReference<>(running("procs !" + echo + " 1"));
        BlockingQueue<Command> sent = new LinkedBlockingQueue<>();

        try (DynamicResources resources =
                new DynamicResources(config::get, (to, command) -> sent.add(command), () -> true)) {
            resources.start(Duration.ofDays(1));
            assertThat(sent.poll(1, TimeUnit.MINUTES)).isEqualTo(report("1"));
            config.set(running("procs !" + echo + " 2"));

            assertThat(sent.poll(1, TimeUnit.MINUTES)).isEqualTo(report("2"));
        }
    }

    private static Command report(String procs) {
        return new DynamicCommand.ReportResources(new TreeMap<>(Map.of("procs", procs)));
    }

    private static Config running(String scripts) {
        return new Config(List.of(
                new ConfigObject(ObjectKind.SERVER, "head", 0, new TreeMap<>()),
                new ConfigObject(ObjectKind.SCHED, "default", 1, new TreeMap<>(Map.of("server_dyn_res", scripts)))));
    }

    @Test
    void aScriptThatOthersCouldChangeIsNotRun() throws IOException {
        List<String> writable = List.of(script("echo 1", "rwxrwx---"));
        assertThatThrownBy(() -> ResourceScript.run(writable, AMPLE)).hasMessageContaining("count can be written");

        List<String> replaceable = List.of(script("echo 1", "rwx------"));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThatThrownBy(() -> ResourceScript.run(replaceable, AMPLE)).hasMessageContaining("can be written");
    }

    @Test
    void aScriptThatFailsOrHangsGivesNoValue() throws IOException {
        List<String> failing = List.of(script("echo 1; exit 3", "rwx------"));
        assertThatThrownBy(() -> ResourceScript.run(failing, AMPLE)).hasMessageContaining("status 3");

        List<String> hanging = List.of(script("exec sleep 600", "rwx------"));
        assertThatThrownBy(() -> ResourceScript.run(hanging, Duration.ofMillis(50)))
                .hasMessageContaining("did not end");
    }
}
