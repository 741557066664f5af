package org.millrace.agent.launch;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.agent.spool.Words;
import org.millrace.model.stream.StreamRequest;

/** The plan of a group of tasks. They start as the job does on this host, with another program. */
public final class TaskPlan {
    private static final List<String> INHERITED =
            List.of("uid", "gid", "group", "umask", "folder", "fallback_folder", "cgroup");

    private TaskPlan() {}

    public static Words of(Words runPlan, StreamRequest.RunTasks request, Program.Screen screen) throws StartRefused {
        Words plan = new Words();
        INHERITED.forEach(key -> plan.addEach(key, runPlan.all(key)));
        SortedMap<String, String> environment = new TreeMap<>();
        for (String variable : runPlan.all("env")) {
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
