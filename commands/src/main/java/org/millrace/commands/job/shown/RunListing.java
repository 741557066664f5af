package org.millrace.commands.job.shown;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.Config;
import org.millrace.model.request.Request;
import org.millrace.model.resource.ValueType;
import org.millrace.schemas.job.Deletion;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.job.Team;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.suspension.Suspensions;

/** What the agents of a run's hosts are told of it. */
public final class RunListing {
    private static final List<String> HOST_LIMITS = List.of("mem", "vmem");
    private static final long DEFAULT_KILL_DELAY_SECONDS = 10;

    /** For the tasks that a script leaves behind, as for its processes on the first host. */
    private static final int LEFTOVER_KILL_DELAY_SECONDS = 2;

    private final Job job;
    private final Run run;
    private final Team team;
    private final int killDelay;
    private final Map<String, List<Allocation.Slot>> slotsByHost;

    private RunListing(Job job, Run run, Config config) {
        this.job = job;
        this.run = run;
        this.team = run.teamOrFirstHost();
        this.killDelay = killDelay(job, config);
        this.slotsByHost = run.allocation().slots().stream().collect(Collectors.groupingBy(Allocation.Slot::host));
    }

    /** For its first host. Nothing unless the job or subjob has a run that belongs on an agent's list. */
    public static Optional<ListedRun> of(Job job, Config config) {
        return byHost(job, config).values().stream().findFirst();
    }

    /** The first host comes first. A sister is listed from when it joins until it has reported its end. */
    public static Map<String, ListedRun> byHost(Job job, Config config) {
        return job.run()
                .filter(run -> job.end().isEmpty() && run.stage() != Run.Stage.PROVISIONING)
                .map(run -> new RunListing(job, run, config).entries())
                .orElse(Map.of());
    }

    private Map<String, ListedRun> entries() {
        Map<String, ListedRun> entries = new LinkedHashMap<>();
        for (Team.Member member : team.members()) {
            if (entries.isEmpty()) {
                entries.put(member.host(), forFirstHost(member));
            } else if (!member.isGone()) {
                entries.put(member.host(), forSister(member));
            }
        }
        return entries;
    }

    private ListedRun forFirstHost(Team.Member first) {
        long ready = team.members().stream()
                .filter(member -> member.presence() == Team.Presence.READY && slotsByHost.containsKey(member.host()))
                .count();
        return new ListedRun(
                new RunId(job.id(), run.version()),
                run.allocation().spool(),
                goal(),
                stop(first),
                farewell(),
                limits(first.host(), List.of("walltime", "cput")),
                killDelay,
                run.notices(),
                run.allocation().slots().size(),
                run.team() == null ? null : new ListedRun.Part(false, ready == slotsByHost.size(), team.refusal()));
    }

    /** What a released host held may be another job's by now, so its tasks get no time to clean up. */
    private ListedRun forSister(Team.Member sister) {
        boolean released = !slotsByHost.containsKey(sister.host());
        boolean leftOver =
                run.stage() == Run.Stage.RUNNING && team.members().get(0).isGone();
        return new ListedRun(
                new RunId(job.id(), run.version()),
                "",
                released ? ListedRun.Goal.ENDING : goal(),
                released ? null : stop(sister),
                "",
                limits(sister.host(), List.of("cput")),
                released ? 0 : Math.min(killDelay, leftOver ? LEFTOVER_KILL_DELAY_SECONDS : killDelay),
                List.of(),
                run.allocation().slots().size(),
                new ListedRun.Part(true, sister.presence() == Team.Presence.READY, ""));
    }

    private ListedRun.Goal goal() {
        return switch (run.stage()) {
            case PROVISIONING, RUNNING -> goalByOutcome();
            case REQUEUING -> ListedRun.Goal.REQUEUING;
            case ENDING -> ListedRun.Goal.ENDING;
        };
    }

    private ListedRun.Goal goalByOutcome() {
        RunEnd outcome = team.outcome();
        if (outcome == null) {
            return ListedRun.Goal.RUNNING;
        }
        boolean runsAgain = outcome.outcome() == RunEnd.Outcome.LOST && job.isRerunnable();
        return runsAgain ? ListedRun.Goal.REQUEUING : ListedRun.Goal.ENDING;
    }

    private ListedRun.@Nullable Stop stop(Team.Member member) {
        Suspensions suspensions = run.suspensions();
        boolean confirmed = !suspensions.isStopping() || member.suspension() == suspensions.count();
        return goal() == ListedRun.Goal.RUNNING && suspensions.current() != null
                ? new ListedRun.Stop(suspensions.count(), confirmed)
                : null;
    }

    private String farewell() {
        Deletion deletion = job.progress().deletion();
        if (deletion != null) {
            return "Job deleted as requested by " + deletion.by();
        }
        RunEnd outcome = team.outcome();
        return outcome == null ? "" : outcome.note();
    }

    private SortedMap<String, Long> limits(String host, List<String> times) {
        Request request = job.request();
        SortedMap<String, Long> limits = new TreeMap<>();
        for (String name : times) {
            Optional.ofNullable(request.resources().get(name))
                    .ifPresent(value -> limits.put(name, ValueType.DURATION.amount(value)));
        }
        Optional.ofNullable(request.resources().get("pmem"))
                .ifPresent(value -> limits.put("pmem", ValueType.SIZE.amount(value)));
        List<Allocation.Slot> slots = slotsByHost.getOrDefault(host, List.of());
        HOST_LIMITS.forEach(name -> limits.put(name, run.allocation().total(name, slots)));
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
