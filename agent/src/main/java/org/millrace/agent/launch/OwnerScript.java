package org.millrace.agent.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** One of the agent's own shell scripts, which the shepherd runs as a job's owner. */
record OwnerScript(String name, String text) {
    static OwnerScript named(String name) {
        try (InputStream script = OwnerScript.class.getResourceAsStream(name + ".sh")) {
            return new OwnerScript(
                    name, new String(Objects.requireNonNull(script).readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** More arguments may be added to the result. */
    List<String> command(String... arguments) {
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", text, name));
        command.addAll(List.of(arguments));
        return command;
    }
}
