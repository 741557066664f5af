package org.millrace.server.hook.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.utils.Utils;
import org.millrace.model.config.ConfigObject;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * The files of one call of one hook. Files, unlike pipes, cannot make the server wait for a hook, and they keep what it
 * wrote before it was killed.
 */
final class CallFolder implements AutoCloseable {
    static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    static final String PREFIX = "call";
    static final String OUTPUT = "output";

    private static final Logger LOG = LoggerFactory.getLogger("org.millrace.hooks");
    private static final int MOST_OUTPUT_MB = 4;
    private static final int LOGGED_OF_A_FLOOD = 16 << 10;
    private static final Map<String, Level> LEVELS =
            Map.of("error", Level.ERROR, "warning", Level.WARN, "info", Level.INFO, "debug", Level.DEBUG);

    private final ConfigObject hook;
    private final Path root;
    private final Map<String, String> common;
    private final long alarmSeconds;
    private final long startedAt = System.nanoTime();

    /** @param common the variables that every hook gets */
    CallFolder(Path parent, ConfigObject hook, Map<String, String> common) throws IOException {
        this.common = common;
        this.hook = hook;
        alarmSeconds = hook.number("alarm").orElseThrow();
        root = Files.createTempDirectory(parent, PREFIX);
        Files.createDirectory(work());
        Files.createFile(output());
        Files.write(script(), decoded("script"));
        if (config().isPresent()) {
            Files.createDirectory(config().get().getParent());
            Files.write(config().get(), decoded("config"));
        }
    }

    private byte[] decoded(String attribute) {
        return Base64.getDecoder().decode(hook.text(attribute).orElseThrow());
    }

    Path root() {
        return root;
    }

    /** Where the hook starts. */
    Path work() {
        return root.resolve("work");
    }

    Path script() {
        return root.resolve(hook.name() + ".hook");
    }

    Optional<Path> config() {
        return hook.text("config")
                .map(any ->
                        root.resolve("config").resolve(hook.text("config_name").orElse(hook.name() + ".CF")));
    }

    Path event() {
        return root.resolve("event.json");
    }

    Path reply() {
        return root.resolve("reply.json");
    }

    Path output() {
        return root.resolve(OUTPUT);
    }

    Map<String, String> environment() {
        Map<String, String> variables = new HashMap<>(common);
        variables.put(ProcessTree.MARK, root.toString());
        config().ifPresent(file -> variables.put("PBS_HOOK_CONFIG_FILE", file.toString()));
        return variables;
    }

    void requireWithinLimits() throws HookFailure {
        if (isFlooded(output()) || isFlooded(reply())) {
            throw HookFailure.because("it wrote more than " + MOST_OUTPUT_MB + " MB of output");
        }
        if (System.nanoTime() - startedAt > TimeUnit.SECONDS.toNanos(alarmSeconds)) {
            throw HookFailure.alarm(alarmSeconds);
        }
    }

    private static boolean isFlooded(Path file) {
        return file.toFile().length() > MOST_OUTPUT_MB << 20;
    }

    HookReply readReply() throws IOException, HookFailure {
        requireWithinLimits();
        try {
            HookReply reply = JSON.readValue(reply().toFile(), HookReply.class);
            if (reply == null || (reply.accept() == null && reply.failure() == null)) {
                throw HookFailure.because("its reply has no \"accept\"");
            }
            return reply;
        } catch (JacksonException malformed) {
            throw HookFailure.because("its reply is not valid: " + malformed.getOriginalMessage());
        }
    }

    /** Copies the hook's output to the server's log, and removes the files. */
    @Override
    public void close() {
        try {
            try (InputStream written = Files.newInputStream(output())) {
                int most = isFlooded(output()) ? LOGGED_OF_A_FLOOD : MOST_OUTPUT_MB << 20;
                new String(written.readNBytes(most), UTF_8).lines().forEach(this::log);
            } finally {
                Utils.delete(root.toFile());
            }
        } catch (IOException failure) {
            LOG.warn("Cannot clear up after hook {}: {}", hook.name(), failure.toString());
        }
    }

    private void log(String line) {
        String[] parts = line.split(": ", 2);
        Level level = parts.length == 2 ? LEVELS.get(parts[0]) : null;
        LOG.atLevel(level == null || (level == Level.DEBUG && hook.flag("debug")) ? Level.INFO : level)
                .log("Hook {}: {}", hook.name(), level == null ? line : parts[1]);
    }
}
