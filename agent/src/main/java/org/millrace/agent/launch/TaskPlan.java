package org.millrace.agent.launch;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.agent.spool.Words;
import org.millrace.model.stream.StreamRequest;

/** The plan of a group of tasks. They start as the job does on this host, with another program. */
public final class TaskPlan {
    private static final List<String> INHERITED =
            List.of("uid", "gid", "group", "umask", "folder", "fallback_folder", "cgroup");

    private static final String OWN_ENVIRONMENT = "task_env";

    private TaskPlan() {}

    /** For a run whose launch hooks have changed the script's variables. They get to change those of tasks afresh. */
    static void addOwnEnvironment(Words runPlan, Map<String, String> variables) {
        variables.forEach((name, value) -> runPlan.add(OWN_ENVIRONMENT, name + "=" + value));
    }

    public static Words of(Words runPlan, StreamRequest.RunTasks request, Program.Screen screen) throws StartRefused {
        Words plan = new Words();
        INHERITED.forEach(key -> plan.addEach(key, runPlan.all(key)));
        SortedMap<String, String> environment = new TreeMap<>();
        for (String variable : runPlan.all(runPlan.has(OWN_ENVIRONMENT) ? OWN_ENVIRONMENT : "env")) {
            int equals = variable.indexOf('=');
            environment.put(variable.substring(0, equals), variable.substring(equals + 1));
        }
        screen.screen(new Program(request.command().get(0), request.command(), environment))
                .addTo(plan);
        for (StreamRequest.Task task : request.tasks()) {
            plan.add(
                    "task",
                    "PBS_NODENUM=" + task.node() + " PBS_VNODENUM=" + task.node() + " PBS_TASKNUM=" + task.number());
        }
        return plan;
    }
}
