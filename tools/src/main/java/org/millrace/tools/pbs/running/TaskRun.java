package org.millrace.tools.pbs.running;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.millrace.ifl.Ifl;
import org.millrace.model.error.PbsException;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Feed;

/** Runs groups of tasks for a command, and prints what they write. */
final class TaskRun {
    private static final long SECONDS_TO_END_THEM = 10;

    private final String commandName;
    private final Ifl pbs;
    private final Feed feed;
    private final OwnJob job;
    private final List<String> command;
    private final List<TaskGroup> groups;
    private final Replies<Integer> replies;
    private final SortedSet<Integer> underWay = new TreeSet<>();

    enum Manner {
        TOGETHER,
        IN_TURN,
        /** Together, and the caller goes on once they have started. */
        IN_THE_BACKGROUND
    }

    /** What to say of a task that has ended, if anything. */
    interface Obituary {
        Optional<String> of(String host, StreamRequest.Task task, int status);
    }

    TaskRun(String commandName, Caller caller, Ifl pbs, OwnJob job, List<String> command, List<TaskGroup> groups) {
        this.commandName = commandName;
        this.pbs = pbs;
        this.feed = caller.feed();
        this.job = job;
        this.command = command;
        this.groups = groups;
        this.replies = new Replies<>(caller, pbs);
    }

    /** Returns the status of the first group that failed, or 0. */
    int run(Manner manner, Obituary obituary) {
        try {
            return follow(manner, obituary);
        } finally {
            endThemIfInterrupted();
        }
    }

    private int follow(Manner manner, Obituary obituary) {
        Queue<Integer> waiting = unfinished();
        boolean detached = false;
        while (!waiting.isEmpty() || !underWay.isEmpty()) {
            while (!waiting.isEmpty() && (manner != Manner.IN_TURN || underWay.isEmpty())) {
                ask(waiting.remove());
            }
            Optional<Replies.Arrival<Integer>> arrival = replies.next();
            if (arrival.isEmpty()) {
                return TaskGroup.FAILURE;
            }
            int index = arrival.get().key();
            print(groups.get(index), arrival.get(), obituary);
            if (groups.get(index).status().isPresent()) {
                underWay.remove(index);
            } else {
                ask(index);
            }
            if (manner == Manner.IN_THE_BACKGROUND
                    && !detached
                    && groups.stream().allMatch(TaskGroup::hasStarted)
                    && status() == 0) {
                detached = true;
                feed.detach();
            }
        }
        return status();
    }

    private Queue<Integer> unfinished() {
        String bookmark = feed.bookmark();
        List<String> places = bookmark.isEmpty() ? List.of() : List.of(bookmark.split(" "));
        for (int index = 0; index < places.size(); index++) {
            groups.get(index).resumeAt(places.get(index));
        }
        return IntStream.range(0, groups.size())
                .filter(index -> groups.get(index).status().isEmpty())
                .boxed()
                .collect(Collectors.toCollection(ArrayDeque::new));
    }

    private int status() {
        return groups.stream()
                .flatMap(group -> group.status().stream())
                .filter(status -> status != 0)
                .findFirst()
                .orElse(0);
    }

    private void ask(int index) {
        underWay.add(index);
        replies.ask(index, groups.get(index).request(job, nameOf(index), command));
    }

    private String nameOf(int index) {
        return feed.callId() + "-" + index;
    }

    private void print(TaskGroup group, Replies.Arrival<Integer> arrival, Obituary obituary) {
        StreamReply reply = StreamReply.NOT_YET;
        List<String> remarks = new ArrayList<>();
        try {
            reply = arrival.reply();
            group.follow(reply);
            for (int at = 0; at < reply.statuses().size(); at++) {
                obituary.of(
                                group.host(),
                                group.tasks().get(at),
                                reply.statuses().get(at))
                        .ifPresent(remarks::add);
            }
        } catch (PbsException refusal) {
            if (refusal.error().isOutage()) {
                throw refusal;
            }
            group.fail();
            remarks.add(group.host() + ": " + refusal.getMessage()
                    + (refusal.advice().isEmpty() ? "" : ": " + refusal.advice()));
        }
        ByteArrayOutputStream error = new ByteArrayOutputStream();
        error.writeBytes(reply.error());
        remarks.forEach(remark -> error.writeBytes((commandName + ": " + remark + "\n").getBytes(UTF_8)));
        // A bookmark names every group, which is too much to send whenever a quiet one of a wide job answers.
        if (reply.output().length + error.size() == 0 && group.status().isEmpty()) {
            return;
        }
        feed.print(
                reply.output(),
                error.toByteArray(),
                groups.stream().map(TaskGroup::bookmark).collect(Collectors.joining(" ")));
    }

    private void endThemIfInterrupted() {
        if (feed.wasInterrupted()) {
            var unused = CompletableFuture.allOf(underWay.stream()
                            .map(index -> pbs.stream(new StreamRequest.EndTasks(
                                    job.id(), job.run(), groups.get(index).host(), nameOf(index))))
                            .toArray(CompletableFuture<?>[]::new))
                    .orTimeout(SECONDS_TO_END_THEM, TimeUnit.SECONDS)
                    .handle((done, failure) -> failure == null)
                    .join();
        }
    }
}
