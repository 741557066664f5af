package org.millrace.commands.job.shown;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.Config;
import org.millrace.model.request.Request;
import org.millrace.model.resource.ValueType;
import org.millrace.schemas.job.Deletion;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.suspension.Suspensions;

/** What the agent on a run's first host is told of it. */
public final class RunListing {
    private static final List<String> TIME_LIMITS = List.of("walltime", "cput");
    private static final List<String> HOST_LIMITS = List.of("mem", "vmem");
    private static final long DEFAULT_KILL_DELAY_SECONDS = 10;

    private RunListing() {}

    /** Nothing unless the job or subjob has a run that belongs on an agent's list. */
    public static Optional<ListedRun> of(Job job, Config config) {
        return job.run()
                .filter(run -> job.end().isEmpty() && run.stage() != Run.Stage.PROVISIONING)
                .map(run -> new ListedRun(
                        new RunId(job.id(), run.version()),
                        run.allocation().spool(),
                        goal(run.stage()),
                        stop(run),
                        farewell(job),
                        limits(job.request(), run.allocation()),
                        killDelay(job, config),
                        run.notices()));
    }

    private static ListedRun.Goal goal(Run.Stage stage) {
        return switch (stage) {
            case PROVISIONING, RUNNING -> ListedRun.Goal.RUNNING;
            case REQUEUING -> ListedRun.Goal.REQUEUING;
            case ENDING -> ListedRun.Goal.ENDING;
        };
    }

    private static ListedRun.@Nullable Stop stop(Run run) {
        Suspensions suspensions = run.suspensions();
        return run.stage() == Run.Stage.RUNNING && suspensions.current() != null
                ? new ListedRun.Stop(suspensions.count(), !suspensions.isStopping())
                : null;
    }

    private static String farewell(Job job) {
        Deletion deletion = job.progress().deletion();
        return deletion == null ? "" : "Job deleted as requested by " + deletion.by();
    }

    private static SortedMap<String, Long> limits(Request request, Allocation allocation) {
        SortedMap<String, Long> limits = new TreeMap<>();
        for (String name : TIME_LIMITS) {
            Optional.ofNullable(request.resources().get(name))
                    .ifPresent(value -> limits.put(name, ValueType.DURATION.amount(value)));
        }
        Optional.ofNullable(request.resources().get("pmem"))
                .ifPresent(value -> limits.put("pmem", ValueType.SIZE.amount(value)));
        List<Allocation.Slot> onFirstHost = allocation.slots().stream()
                .filter(slot -> slot.host().equals(allocation.firstHost()))
                .toList();
        HOST_LIMITS.forEach(name -> limits.put(name, allocation.total(name, onFirstHost)));
        limits.values().removeIf(amount -> amount <= 0);
        return limits;
    }

    private static int killDelay(Job job, Config config) {
        long seconds = config.queue(job.spec().queue())
                .flatMap(queue -> queue.number("kill_delay"))
                .orElse(DEFAULT_KILL_DELAY_SECONDS);
        return (int) Math.min(seconds, Integer.MAX_VALUE);
    }
}
