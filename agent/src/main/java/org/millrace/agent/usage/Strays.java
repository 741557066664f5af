package org.millrace.agent.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The processes of a run whose shepherd was killed. They are known by the run's node file in their environment. */
public final class Strays {
    private static final int ROUNDS = 20;

    private Strays() {}

    /** Repeats, since a process may fork between being found and being killed. */
    public static void kill(Path nodeFile) {
        String mark = "\0PBS_NODEFILE=" + nodeFile + "\0";
        for (int round = 0; round < ROUNDS; round++) {
            List<ProcessHandle> strays = ProcessHandle.allProcesses()
                    .filter(process -> environment(process).contains(mark))
                    .toList();
            if (strays.isEmpty()) {
                return;
            }
            strays.stream()
                    .flatMap(stray -> Stream.concat(Stream.of(stray), stray.descendants()))
                    .filter(process -> !process.equals(ProcessHandle.current()))
                    .toList()
                    .forEach(ProcessHandle::destroyForcibly);
        }
    }

    private static String environment(ProcessHandle process) {
        try {
            return "\0" + new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/environ")), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}
