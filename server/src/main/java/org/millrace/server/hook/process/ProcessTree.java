package org.millrace.server.hook.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Kills all that a call of a hook has started, including processes whose parents are gone. */
final class ProcessTree {
    /** In a hook's environment, with its call's folder as the value. */
    static final String MARK = "MILLRACE_HOOK_CALL";

    /** A process may fork between being found and being killed. */
    private static final int MOST_ROUNDS = 20;

    private ProcessTree() {}

    static void kill(Process top, CallFolder call) {
        Stream.concat(Stream.of(top.toHandle()), top.descendants()).toList().forEach(ProcessHandle::destroyForcibly);
        killAllOf(call.root());
    }

    /** @param call the call's folder */
    static void killAllOf(Path call) {
        List<ProcessHandle> found;
        int round = 0;
        do {
            found = ProcessHandle.allProcesses()
                    .filter(process -> belongsTo(call, process))
                    .toList();
            found.forEach(ProcessHandle::destroyForcibly);
        } while (!found.isEmpty() && ++round < MOST_ROUNDS);
    }

    /** A fork of the Python worker has no mark until it runs another program, but it has the call's output. */
    private static boolean belongsTo(Path call, ProcessHandle process) {
        Path details = Path.of("/proc", Long.toString(process.pid()));
        try {
            return new String(Files.readAllBytes(details.resolve("environ")), UTF_8).contains(MARK + "=" + call + "\0")
                    || Files.readSymbolicLink(details.resolve("fd/2")).equals(call.resolve(CallFolder.OUTPUT));
        } catch (IOException goneOrNotOurs) {
            return false;
        }
    }
}
