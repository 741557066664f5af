package org.millrace.tools.pbs.running;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;

/** Copies of a command on one host, and how far their output has been printed. */
final class TaskGroup {
    /** As ssh has it, for a task that could not be run or heard of. */
    static final int FAILURE = 255;

    private final String host;
    private final List<StreamRequest.Task> tasks;
    private long outputAt;
    private long errorAt;
    private boolean started;
    private @Nullable Integer status;

    TaskGroup(String host, List<StreamRequest.Task> tasks) {
        this.host = host;
        this.tasks = tasks;
    }

    String host() {
        return host;
    }

    List<StreamRequest.Task> tasks() {
        return tasks;
    }

    boolean hasStarted() {
        return started;
    }

    /** Once all have ended: that of the first which failed, as a shell would give it. */
    Optional<Integer> status() {
        return Optional.ofNullable(status);
    }

    StreamRequest.RunTasks request(OwnJob job, String name, List<String> command) {
        return new StreamRequest.RunTasks(job.id(), job.run(), host, name, command, tasks, outputAt, errorAt);
    }

    void follow(StreamReply reply) {
        outputAt += reply.output().length;
        errorAt += reply.error().length;
        started |= reply.state() != StreamReply.State.NOT_YET;
        if (reply.state() == StreamReply.State.ENDED) {
            int first = reply.statuses().stream()
                    .filter(each -> each != 0)
                    .findFirst()
                    .orElse(0);
            status = first > 256 ? first - 128 : first;
        }
    }

    void fail() {
        started = true;
        status = FAILURE;
    }

    String bookmark() {
        return status != null ? status.toString() : outputAt + "," + errorAt;
    }

    void resumeAt(String bookmark) {
        String[] parts = bookmark.split(",", -1);
        if (parts.length == 1) {
            started = true;
            status = Integer.valueOf(parts[0]);
        } else {
            outputAt = Long.parseLong(parts[0]);
            errorAt = Long.parseLong(parts[1]);
        }
    }
}
