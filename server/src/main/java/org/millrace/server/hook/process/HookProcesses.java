package org.millrace.server.hook.process;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.common.utils.Utils;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.run.Lookup;

/** Runs one hook for one event, in a process of its own, and waits for its reply. */
public final class HookProcesses implements AutoCloseable {
    private final Path folder;
    private final PythonWorkers python;

    private final Map<String, String> environment;

    /**
     * @param folder for this alone, and readable only by the server's account. What is in it is erased
     * @param environment what hooks get on top of the server's own
     */
    public HookProcesses(Path folder, Map<String, String> environment) throws IOException {
        this.environment = environment;
        killLeftovers(folder);
        Utils.delete(folder.toFile());
        this.folder = Files.createDirectories(folder).toRealPath();
        python = new PythonWorkers(this.folder.resolve("python"));
    }

    /** A server that was killed leaves its hooks running, with nobody to keep their alarms or to hear them. */
    private static void killLeftovers(Path folder) throws IOException {
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> calls = Files.newDirectoryStream(folder.toRealPath(), CallFolder.PREFIX + "*")) {
                calls.forEach(ProcessTree::killAllOf);
            }
        }
    }

    /**
     * @param event written as JSON
     * @param forPython what the {@code pbs} module needs besides
     * @param lookUp its results are written as JSON
     */
    public HookReply run(
            ConfigObject hook,
            Map<String, Object> event,
            Map<String, Object> forPython,
            Function<Lookup, Object> lookUp)
            throws HookFailure {
        try (CallFolder call = new CallFolder(folder, hook, environment)) {
            Map<String, Object> whole = new LinkedHashMap<>(event);
            call.config().ifPresent(file -> whole.put("config_file", file.toString()));
            CallFolder.JSON.writeValue(call.event().toFile(), whole);
            if (hook.text("script_type").equals(Optional.of("executable"))) {
                return ExecutableHook.run(call);
            }
            Map<String, Object> setup = new HashMap<>(forPython);
            setup.put("script", call.script().toString());
            setup.put("environment", call.environment());
            CallFolder.JSON.writeValue(call.root().resolve("python.json").toFile(), setup);
            return python.run(call, lookUp);
        } catch (IOException failure) {
            if (Thread.currentThread().isInterrupted()) {
                throw stopping();
            }
            throw HookFailure.because("it cannot be run: " + failure.getMessage());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw stopping();
        }
    }

    private static PbsException stopping() {
        return PbsError.UNAVAILABLE.exception().advising("the server has stopped the hook");
    }

    @Override
    public void close() {
        python.close();
    }
}
