package org.millrace.agent.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.millrace.agent.launch.StartRefused;
import org.millrace.agent.launch.TaskPlan;
import org.millrace.agent.spool.JobStream;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.TaskFiles;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;

/** Starts, reads and ends one run's tasks. All that it knows of them is in the spool, so any agent can take over. */
final class Tasks {
    private static final Executor AFTER_KILL_DELAY = CompletableFuture.delayedExecutor(5, TimeUnit.SECONDS);

    private final RunFiles files;
    private final RunStreams.Source run;
    private final Set<String> starting = ConcurrentHashMap.newKeySet();

    Tasks(RunFiles files, RunStreams.Source run) {
        this.files = files;
        this.run = run;
    }

    StreamReply run(StreamRequest.RunTasks request) throws IOException, InterruptedException, Refusal {
        TaskFiles group = files.tasks(request.group());
        boolean isNew = !group.exist();
        if (isNew) {
            start(request, group);
        }
        Patience patience = new Patience();
        while (true) {
            boolean runIsOver = run.stage().isAfter(RunStreams.Stage.RUNNING);
            TaskFiles.Progress progress = group.readProgress();
            byte[] output = new GrowingFile(group.output(JobStream.OUT)).read(request.outputFrom());
            byte[] error = new GrowingFile(group.output(JobStream.ERR)).read(request.errorFrom());
            if (output.length + error.length == 0 && (progress.isOver() || runIsOver)) {
                return ended(progress);
            }
            if (output.length + error.length > 0 || (isNew && progress.keeperPid() > 0) || !patience.pause()) {
                StreamReply.State state = progress.keeperPid() > 0 ? StreamReply.State.OPEN : StreamReply.State.NOT_YET;
                return new StreamReply(state, 0, request.outputFrom() + output.length, output, error, List.of());
            }
        }
    }

    private static StreamReply ended(TaskFiles.Progress progress) throws Refusal {
        if (progress.statuses().isEmpty()) {
            throw new Refusal(progress.complaint().isEmpty() ? "the job has ended on this host" : progress.complaint());
        }
        String complaint = progress.complaint().isEmpty() ? "" : "=>> PBS: " + progress.complaint() + "\n";
        return new StreamReply(
                StreamReply.State.ENDED, 0, 0, new byte[0], complaint.getBytes(UTF_8), progress.statuses());
    }

    /** A request may be repeated while the first is still with the hooks. */
    private void start(StreamRequest.RunTasks request, TaskFiles group) throws IOException {
        if (!starting.add(request.group())) {
            return;
        }
        try {
            if (!group.exist() && run.stage() == RunStreams.Stage.RUNNING) {
                group.writePlan(TaskPlan.of(files.readPlan(), request, run.screen()));
                run.wakeShepherd();
            }
        } catch (StartRefused refused) {
            // Whoever asked may have stopped waiting for a slow hook, and must hear of this at the next try.
            group.recordRefusal(String.valueOf(refused.getMessage()));
        } finally {
            starting.remove(request.group());
        }
    }

    /** Only processes below a child of the run's own shepherd are signalled, whatever has become of the keeper's pid. */
    void end(String name) throws IOException, InterruptedException {
        TaskFiles group = files.tasks(name);
        Patience patience = new Patience();
        TaskFiles.Progress progress = group.readProgress();
        while (progress.keeperPid() == 0 && !progress.isOver() && patience.pause()) {
            progress = group.readProgress();
        }
        long shepherd = files.readRecord().shepherdPid();
        boolean isOver = progress.isOver();
        ProcessHandle.of(progress.keeperPid())
                .filter(keeper -> !isOver
                        && keeper.parent()
                                .filter(parent -> parent.pid() == shepherd)
                                .isPresent())
                .ifPresent(Tasks::terminateBelow);
    }

    private static void terminateBelow(ProcessHandle keeper) {
        List<ProcessHandle> processes = keeper.descendants().toList();
        processes.forEach(ProcessHandle::destroy);
        AFTER_KILL_DELAY.execute(() -> processes.stream()
                .filter(ProcessHandle::isAlive)
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                .toList()
                .forEach(ProcessHandle::destroyForcibly));
    }
}
