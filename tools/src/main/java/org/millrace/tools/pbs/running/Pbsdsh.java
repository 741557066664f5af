package org.millrace.tools.pbs.running;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.millrace.ifl.Ifl;
import org.millrace.model.stream.StreamRequest;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** Runs a program on the nodes of the job that calls it. */
final class Pbsdsh implements PbsCommand {
    private static final int MOST_TASKS = 1_000_000;
    private static final int MOST_TASKS_IN_TURN = 10_000;

    /** The job's script is task 1. */
    static final int FIRST_TASK_NUMBER = 2;

    private static final Syntax SYNTAX = new Syntax(
            "pbsdsh",
            "run a program once for each line of the job's $PBS_NODEFILE",
            """
            usage: pbsdsh [-c copies | -n index] [-s | -o] [-v] [--] program [arguments...]
                   pbsdsh --version
            """,
            List.of(
                    new Syntax.Option("c", "COPIES", "run this many, going round the lines as often as it takes"),
                    new Syntax.Option("n", "INDEX", "run one, on this line, counting from 0"),
                    Syntax.Option.flag("o", "return once they have started"),
                    Syntax.Option.flag("s", "run one after another"),
                    Syntax.Option.flag("v", "report every exit status, and not only failures")),
            "pbsdsh -- sh -c 'echo $PBS_VNODENUM on $(hostname)'");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Arguments parse(List<String> words) {
        Arguments arguments = LeadingOptions.parse(SYNTAX, words);
        if (arguments.allOperands().isEmpty()) {
            throw new UsageException("name a program");
        }
        if (WholeNumbers.of(arguments, "c").isPresent() && arguments.has("n")) {
            throw new UsageException("give either -c or -n");
        }
        if (arguments.has("s") && arguments.has("o")) {
            throw new UsageException("give either -s or -o");
        }
        return arguments;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        OwnJob job = OwnJob.of(caller);
        TaskRun.Manner together = arguments.has("o") ? TaskRun.Manner.IN_THE_BACKGROUND : TaskRun.Manner.TOGETHER;
        return new TaskRun(SYNTAX.name(), caller, pbs, job, arguments.allOperands(), groups(arguments, job.nodes()))
                .run(
                        arguments.has("s") ? TaskRun.Manner.IN_TURN : together,
                        (host, task, status) -> status == 0 && !arguments.has("v")
                                ? Optional.empty()
                                : Optional.of("task " + task.node() + " on " + host + " exit status " + status));
    }

    static List<TaskGroup> groups(Arguments arguments, List<String> nodes) {
        Optional<Integer> only = WholeNumbers.of(arguments, "n");
        int first = only.orElse(0);
        int count = only.isPresent() ? 1 : WholeNumbers.of(arguments, "c").orElse(nodes.size());
        int most = arguments.has("s") ? MOST_TASKS_IN_TURN : MOST_TASKS;
        if (count < 1 || count > most) {
            throw new UsageException("it runs 1 to " + most + " tasks, not " + count);
        }
        Map<String, List<StreamRequest.Task>> byHost = new LinkedHashMap<>();
        List<TaskGroup> groups = new ArrayList<>();
        for (int copy = 0; copy < count; copy++) {
            // As in PBS, an index past the end goes round too.
            int node = (first + copy) % nodes.size();
            List<StreamRequest.Task> tasks = byHost.get(nodes.get(node));
            if (tasks == null || arguments.has("s")) {
                tasks = new ArrayList<>();
                byHost.put(nodes.get(node), tasks);
                groups.add(new TaskGroup(nodes.get(node), tasks));
            }
            if (tasks.size() == StreamRequest.RunTasks.MOST_TASKS) {
                throw new UsageException(
                        "it runs at most " + tasks.size() + " tasks at once on one host", "-s runs them in turn");
            }
            tasks.add(new StreamRequest.Task(node, FIRST_TASK_NUMBER + copy));
        }
        return groups;
    }

    @Override
    public int outageStatus() {
        return TaskGroup.FAILURE;
    }
}
