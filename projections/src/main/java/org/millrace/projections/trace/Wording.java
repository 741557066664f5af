package org.millrace.projections.trace;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobId;
import org.millrace.model.preemption.Method;
import org.millrace.projections.job.ResourcesUsed;
import org.millrace.projections.query.Viewer;
import org.millrace.scheduler.ledger.Walltimes;
import org.millrace.scheduler.policy.WaitComments;
import org.millrace.schemas.backfill.BackfillEvent;
import org.millrace.schemas.backfill.TopJob;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.job.JobEnd;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobSpec;
import org.millrace.schemas.job.Link;
import org.millrace.schemas.provision.ChangeEvent;
import org.millrace.schemas.run.Notice;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.SchedulerEvent;
import org.millrace.schemas.scheduler.WaitReason;
import org.millrace.schemas.suspension.PauseEvent;
import org.millrace.schemas.suspension.PreemptionEvent;
import org.millrace.schemas.suspension.WatchEvent;

/** Puts one job's events, in order, into words: PBS's own, or else words made from the event's name and components. */
final class Wording {
    private final Viewer viewer;

    private final Map<Class<?>, BiFunction<Event, String, List<String>>> known = Map.ofEntries(
            line(JobEvent.Created.class, (event, by) -> queued(event)),
            line(JobEvent.Altered.class, (event, by) -> "Job Modified" + by + ": " + visible(event.changed())),
            line(
                    JobEvent.Moved.class,
                    (event, by) -> "Job moved to " + event.terms().spec().queue() + by),
            line(JobEvent.Repartitioned.class, (event, by) -> "Job now belongs to partition " + event.partition()),
            line(JobEvent.Held.class, (event, by) -> noted("Holds " + event.types() + " set" + by, event.reason())),
            line(JobEvent.Released.class, (event, by) -> "Holds " + event.types() + " released" + by),
            line(JobEvent.StartProposed.class, (event, by) -> "Waiting for runjob hooks" + by),
            lines(JobEvent.ProposalClosed.class, (event, by) -> List.of()),
            line(JobEvent.StartRejected.class, (event, by) -> event.note()),
            line(JobEvent.Started.class, this::started),
            lines(ChangeEvent.ChangesOrdered.class, (event, by) -> List.of()),
            line(
                    ChangeEvent.ChangesFinished.class,
                    (event, by) -> "Vnodes ready after " + event.seconds() + " seconds"),
            line(JobEvent.Provisioned.class, (event, by) -> "Provisioning finished, starting the script"),
            line(JobEvent.ProvisioningStopped.class, (event, by) -> noted("Provisioning stopped" + by, event.note())),
            line(JobEvent.NoticePosted.class, (event, by) -> notice(event.notice()) + by),
            lines(JobEvent.NoticesDelivered.class, (event, by) -> List.of()),
            line(JobEvent.NodesReleased.class, this::nodesReleased),
            line(JobEvent.Preempted.class, (event, by) -> "Job preempted by " + means(event.method())),
            line(JobEvent.StopRequested.class, (event, by) -> "Job to be suspended" + by),
            line(JobEvent.StopAbandoned.class, (event, by) -> "Job not suspended: its processes did not stop in time"),
            line(JobEvent.Suspended.class, (event, by) -> "Job suspended, releasing " + released(event)),
            line(JobEvent.ResumeRequested.class, (event, by) -> "Job to be resumed" + by),
            line(JobEvent.Resumed.class, (event, by) -> "Job resumed"),
            lines(WatchEvent.WatchSet.class, (event, by) -> List.of()),
            lines(WatchEvent.WatchEnded.class, (event, by) -> List.of()),
            lines(PauseEvent.PauseChanged.class, (event, by) -> List.of()),
            line(
                    PreemptionEvent.PreemptionBegan.class,
                    (event, by) -> "Job " + event.job() + " preempts "
                            + event.victims().size()
                            + (event.victims().size() == 1 ? " running job" : " running jobs")),
            lines(PreemptionEvent.PreemptionEnded.class, (event, by) -> List.of()),
            line(JobEvent.HostsJoined.class, (event, by) -> "Job to run tasks on " + String.join(", ", event.hosts())),
            lines(JobEvent.HostReady.class, (event, by) -> List.of()),
            line(JobEvent.HostStopped.class, (event, by) -> "Processes stopped on " + event.host()),
            line(JobEvent.HostEnded.class, (event, by) -> noted("No process left on " + event.host(), event.refusal())),
            line(JobEvent.RerunRequested.class, (event, by) -> "Job Rerun" + by),
            line(
                    JobEvent.DeletionRequested.class,
                    (event, by) -> "Job to be deleted at request of "
                            + event.deletion().by()),
            line(JobEvent.Purged.class, (event, by) -> "Job removed from history" + by),
            line(SchedulerEvent.Offered.class, (event, by) -> "Considering job to run"),
            line(SchedulerEvent.Withdrawn.class, (event, by) -> "Job no longer considered"),
            line(SchedulerEvent.Explained.class, (event, by) -> waits(event.request(), event.reason())),
            line(SchedulerEvent.Denied.class, (event, by) -> waits(event.request(), event.reason())),
            line(SchedulerEvent.WaitsEnded.class, (event, by) -> "An alternative's alt_wait has passed"),
            line(
                    SchedulerEvent.Attempted.class,
                    (event, by) -> "Alternative " + (event.request() + 1)
                            + (event.started() ? " is chosen" : " cannot start now")),
            line(
                    SchedulerEvent.Allocated.class,
                    (event, by) ->
                            "Resources set aside on " + vnodes(event.holding().allocation())),
            lines(
                    JobEvent.Requeued.class,
                    (event, by) ->
                            List.of(exit(event.exitStatus(), event.usage()), noted("Job requeued", event.note()))),
            lines(JobEvent.Finished.class, (event, by) -> finished(event)));

    /** The vnodes of the job's run, as far as the events so far have told. */
    private List<String> held = List.of();

    Wording(Viewer viewer) {
        this.viewer = viewer;
    }

    List<String> of(EventRecord record) {
        if (record.event() instanceof BackfillEvent.Estimated event) {
            return List.of(estimate(event.top(), record.at()));
        }
        String by = record.by() == null ? "" : " at request of " + record.by();
        return known.getOrDefault(record.event().getClass(), Wording::general).apply(record.event(), by);
    }

    private String vnodes(Allocation allocation) {
        return viewer.view(allocation).execVnode();
    }

    private String released(JobEvent.Suspended event) {
        return event.release().byVnode(viewer.view(event.byVnode()));
    }

    private String visible(List<String> attributes) {
        return attributes.stream()
                .filter(name -> viewer.seesResource(AttributeTable.partOf(name)))
                .collect(Collectors.joining(", "));
    }

    private String estimate(TopJob top, Instant now) {
        return "Job is a top job and will run "
                + (Walltimes.isInSight(top.start(), now)
                        ? "at " + top.start().truncatedTo(ChronoUnit.SECONDS)
                        : "after a job that has no walltime")
                + " on " + vnodes(top.allocation());
    }

    /** The event does not say whether the job has several requests, so the first goes unnumbered. */
    private String waits(int request, WaitReason reason) {
        return (request == 0 ? "" : "Alternative " + (request + 1) + ": ")
                + WaitComments.of(reason, viewer::seesResource);
    }

    private static String means(Method method) {
        return switch (method) {
            case SUSPEND -> "suspension";
            case CHECKPOINT -> "checkpointing";
            case REQUEUE -> "requeuing";
            case DELETE -> "deletion";
        };
    }

    private static String queued(JobEvent.Created event) {
        JobSpec spec = event.terms().spec();
        return "Job Queued at request of " + event.owner() + ", owner = " + event.owner() + ", job name = "
                + spec.attribute("Job_Name").orElse("STDIN") + ", queue = " + spec.queue();
    }

    private String nodesReleased(JobEvent.NodesReleased event, String by) {
        Set<String> released = new LinkedHashSet<>(held);
        held = vnodeNames(event.kept());
        held.forEach(released::remove);
        return noted("Nodes released" + by, String.join("+", released)) + ", keeping exec_vnode "
                + vnodes(event.kept());
    }

    private static List<String> vnodeNames(Allocation allocation) {
        return allocation.slots().stream().map(Allocation.Slot::vnode).toList();
    }

    private String started(JobEvent.Started event, String by) {
        held = vnodeNames(event.allocation());
        return "Job Run" + (event.forced() && !by.isEmpty() ? by : " at request of Scheduler") + " on exec_vnode "
                + vnodes(event.allocation())
                + (event.allocation().needsProvisioning()
                        ? ", provisioning "
                                + String.join("+", event.allocation().targets().keySet()) + " first"
                        : "");
    }

    /** A message's text is for the job's own output, which others cannot read. */
    private static String notice(Notice notice) {
        return notice.kind() == Notice.Kind.SIGNAL ? "job signaled with " + notice.text() : "Message sent to job";
    }

    private static List<String> finished(JobEvent.Finished event) {
        JobEnd end = event.end();
        String outcome = noted(
                switch (end.cause()) {
                    case EXITED -> "Job finished";
                    case DELETED -> "Job deleted";
                    case ABORTED -> "Aborted by PBS Server";
                    case LOST -> "Job lost";
                },
                end.note());
        Integer status = end.exitStatus();
        if (status == null) {
            return List.of(outcome);
        }
        return List.of(event.job().isArrayParent() ? "Exit_status=" + status : exit(status, end.usage()), outcome);
    }

    private static String exit(int status, Usage usage) {
        return ResourcesUsed.of(usage).entrySet().stream()
                .map(used -> " resources_used." + used.getKey() + "=" + used.getValue())
                .collect(Collectors.joining("", "Exit_status=" + status, ""));
    }

    private static String noted(String text, String note) {
        return note.isEmpty() ? text : text + ": " + note;
    }

    private static List<String> general(Event event, String by) {
        String words = String.join(
                " ", StringUtils.splitByCharacterTypeCamelCase(event.getClass().getSimpleName()));
        StringJoiner details = new StringJoiner(" ");
        Components.of(event).forEach((name, value) -> {
            if (!name.equals("job")) {
                brief(value).ifPresent(text -> details.add(name + "=" + text));
            }
        });
        return List.of(noted(StringUtils.capitalize(words.toLowerCase(Locale.ROOT)) + by, details.toString()));
    }

    /** Nested records are left out: they are long, and may hold what the caller is not to see. */
    private static Optional<String> brief(Object value) {
        if (value instanceof List<?> list) {
            return Optional.of(
                            list.stream().flatMap(item -> brief(item).stream()).collect(Collectors.joining(",")))
                    .filter(text -> !text.isEmpty());
        }
        if (value instanceof Link link) {
            return Optional.of(link.type().word() + ":" + link.other());
        }
        boolean nested = value instanceof Record || value instanceof Map || value instanceof byte[];
        return nested && !(value instanceof JobId || value instanceof IndexSet)
                ? Optional.empty()
                : Optional.of(value.toString());
    }

    private static <E extends Event> Map.Entry<Class<?>, BiFunction<Event, String, List<String>>> line(
            Class<E> type, BiFunction<E, String, String> words) {
        return lines(type, words.andThen(List::of));
    }

    private static <E extends Event> Map.Entry<Class<?>, BiFunction<Event, String, List<String>>> lines(
            Class<E> type, BiFunction<E, String, List<String>> words) {
        return Map.entry(type, (event, by) -> words.apply(type.cast(event), by));
    }
}
