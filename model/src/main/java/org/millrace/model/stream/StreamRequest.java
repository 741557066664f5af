package org.millrace.model.stream;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request to the agent that has a running job's processes. Each names the position from which it reads or writes, so
 * it may be repeated, through any server, with no second effect.
 */
public sealed interface StreamRequest {
    /** As users type it. */
    String job();

    /**
     * Reads the job's standard output or error so far.
     *
     * @param run that of the earlier replies, or null in the first request
     * @param lastLines if not null, reading begins that many lines before the end, and not at {@code from}
     * @param follow wait a while for more, if there is nothing
     */
    record Peek(
            String job,
            @Nullable Integer run,
            boolean error,
            long from,
            @Nullable Integer lastLines,
            boolean follow) implements StreamRequest {}

    /** About a group of tasks: copies of one command, on one of the job's hosts. */
    sealed interface OfTasks extends StreamRequest {
        /** As the job has it in {@code PBS_RUN_VERSION}. Once the job has been requeued, the request is refused. */
        int run();

        String host();

        /** The caller's own name for the group, of letters, digits and dashes. */
        String group();
    }

    /** Starts the tasks, unless the group has been started, and reads what they have written. */
    record RunTasks(
            String job,
            int run,
            String host,
            String group,
            List<String> command,
            List<Task> tasks,
            long outputFrom,
            long errorFrom)
            implements OfTasks {
        public static final int MOST_TASKS = 4096;
    }

    /**
     * @param node its line of the node file, from 0
     * @param number for {@code PBS_TASKNUM}
     */
    record Task(int node, int number) {}

    /** Sends the tasks TERM, and soon afterwards KILL. */
    record EndTasks(String job, int run, String host, String group) implements OfTasks {}

    /** About an interactive job's terminal, which belongs to the first session that asks for it. */
    sealed interface OfTerminal extends StreamRequest {
        String session();
    }

    record ReadTerminal(String job, String session, long from) implements OfTerminal {}

    /** Gives the terminal keys, and its size. With no keys it still shows that the session is there. */
    record WriteTerminal(String job, String session, long from, byte[] keys, int rows, int columns)
            implements OfTerminal {}
}
