package org.millrace.agent.launch;

import java.util.List;
import java.util.SortedMap;
import org.millrace.agent.spool.Words;

/**
 * What is about to be launched: a job's script or shell, or a task.
 *
 * @param arguments the first is the program's name for itself
 */
public record Program(String path, List<String> arguments, SortedMap<String, String> environment) {
    /** Has the last word on what is launched. */
    public interface Screen {
        Program screen(Program program) throws StartRefused;
    }

    void addTo(Words plan) {
        plan.add("program", path).addEach("arg", arguments);
        environment.forEach((name, value) -> plan.add("env", name + "=" + value));
    }
}
