package org.millrace.projections.job;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.job.shown.JobComments;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.job.Dependencies;
import org.millrace.projections.query.AttributeSource;
import org.millrace.projections.query.FlatObject;
import org.millrace.projections.query.Viewer;
import org.millrace.scheduler.policy.WaitComments;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEnd;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.job.Subjobs;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.WaitReason;
import org.millrace.schemas.suspension.Suspension;

/** Works out a job's attributes for one query. Any that is not named here is shown as the job's shard stores it. */
final class JobValues implements AttributeSource<ListedJob> {
    private static final Map<String, Value<Job>> OF_THE_JOB = Map.ofEntries(
            value("Job_Owner", job -> job.owner().toString()),
            value("Submit_Host", job -> job.owner().host()),
            value("euser", job -> job.owner().user()),
            value("egroup", job -> job.spec().group(job.owner())),
            value("queue", job -> job.spec().queue()),
            value("partition", job -> job.shownPartition().orElse(null)),
            value("queue_rank", job -> Long.toString(job.spec().rank())),
            value("project", job -> job.spec().project()),
            value("substate", job -> Integer.toString(job.phase().substate())),
            value("Hold_Types", Job::holdTypes),
            value("schedselect", job -> job.request().schedselect()),
            value(Alternatives.COUNT, job -> Selections.count(job).orElse(null)),
            value(Alternatives.SELECTED, job -> Selections.selected(job).orElse(null)),
            value(
                    Alternatives.SELECTED_SPEC,
                    job -> Selections.selectedSpec(job).orElse(null)),
            value("ctime", job -> seconds(job.times().created())),
            value("qtime", job -> seconds(job.times().queued())),
            value("mtime", job -> seconds(job.times().modified())),
            value("etime", job -> seconds(job.times().eligible())),
            value("stime", job -> seconds(job.progress().startedAt())),
            value("Output_Path", job -> path(job, "Output_Path")),
            value("Error_Path", job -> path(job, "Error_Path")),
            value("run_count", job -> positive(job.progress().runCount())),
            value("run_version", job -> positive(job.progress().runCount())),
            value(
                    "jobdir",
                    job -> job.run()
                            .flatMap(run -> job.spec().attribute("work_dir"))
                            .orElse(null)),
            value(
                    "exec_host",
                    job -> job.run().map(run -> run.allocation().execHost()).orElse(null)),
            value("obittime", job -> job.end().map(end -> seconds(end.at())).orElse(null)),
            value(
                    "history_timestamp",
                    job -> job.end().isEmpty() ? null : seconds(job.times().modified())),
            value(
                    "Exit_status",
                    job -> job.end()
                            .map(JobEnd::exitStatus)
                            .map(String::valueOf)
                            .orElse(null)),
            value(
                    "Stageout_status",
                    job -> job.end()
                            .map(JobEnd::stagedOut)
                            .map(done -> done ? "1" : "0")
                            .orElse(null)),
            value("array", job -> job.id().isArrayParent() ? "True" : null),
            value(
                    "array_index",
                    job -> job.id().isSubjob() ? String.valueOf(job.id().index()) : null),
            value("array_state_count", JobValues::subjobCounts),
            value(Job.INDICES, job -> ofArrayOnly(job, Job.INDICES)),
            value(Job.THROTTLE, job -> ofArrayOnly(job, Job.THROTTLE)));

    private final JobFacts facts;
    private final Viewer viewer;
    private final String server;
    private final AtomicReference<ReadPayload> lastRead = new AtomicReference<>();

    /** A job has several attributes from its payload, and an array many subjobs, so the last one read is kept. */
    private record ReadPayload(String name, Optional<Payload> payload) {}

    JobValues(JobFacts facts, Viewer viewer) {
        this.facts = facts;
        this.viewer = viewer;
        this.server = viewer.config().serverName();
    }

    @Override
    public Value<ListedJob> value(String attribute) {
        return switch (attribute) {
            case "job_state" -> listed -> String.valueOf(listed.state());
            case "depend" -> this::dependencies;
            case "array_indices_remaining" ->
                listed -> listed.job().id().isArrayParent() ? remaining(listed.entry()) : null;
            default -> {
                Value<Job> reader = ofJob(attribute);
                yield listed -> reader.of(listed.job());
            }
        };
    }

    @Override
    public AttributeSource.Parts<ListedJob> parts(String attribute) {
        return switch (attribute) {
            case "Resource_List" -> listed -> listed.job().request().resources();
            case "resources_used" -> listed -> resourcesUsed(listed.job());
            case "resource_released_list" ->
                listed -> ReleasedResources.totals(listed.job(), viewer.config().resources());
            case Alternatives.LIST -> listed -> Selections.listed(listed.job(), viewer);
            case "alternative_comment" -> listed -> Selections.comments(listed.job(), facts, viewer);
            case "estimated" -> listed -> estimated(listed.job());
            case "Variable_List" -> listed -> variables(listed.job());
            default -> listed -> new FlatObject("", listed.job().spec().attributes()).parts(attribute);
        };
    }

    private Value<Job> ofJob(String attribute) {
        return switch (attribute) {
            case "server" -> job -> server;
            case "array_id" -> job -> job.id().isSubjob() ? job.id().parent().at(server) : null;
            case "comment" -> this::comment;
            case "exec_vnode" ->
                job -> job.run().map(run -> vnodes(run.allocation())).orElse(null);
            case "resources_released" ->
                job -> ReleasedResources.byVnode(job, viewer::view).orElse(null);
            case "eligible_time" ->
                job -> viewer.config().server().flag("eligible_time_enable")
                        ? EligibleTime.of(job, facts.live().now())
                        : null;
            case "session_id" ->
                job -> usage(job).map(usage -> positive(usage.sessionId())).orElse(null);
            case "owning_server_info", "server_instance_id" ->
                job -> facts.live()
                        .ownerOf(facts.layout().shardOf(Address.job(job.id().number())));
            case "Submit_arguments" -> job -> fromPayload(job, Payload::submitArguments);
            case "executable" -> job -> fromPayload(job, payload -> command(payload, 0, 1));
            case "argument_list" -> job -> fromPayload(job, payload -> command(payload, 1, Integer.MAX_VALUE));
            default ->
                OF_THE_JOB.getOrDefault(
                        attribute, job -> job.spec().attributes().get(attribute));
        };
    }

    private @Nullable String comment(Job job) {
        Optional<WaitReason> whyWaiting =
                job.phase() == Phase.QUEUED ? facts.whyWaiting().apply(job) : Optional.empty();
        return whyWaiting
                .map(why -> JobComments.whileWaiting(job, WaitComments.of(why, viewer::seesResource)))
                .or(() -> JobComments.of(job, facts.zone(), this::vnodes))
                .orElse(null);
    }

    private String vnodes(Allocation allocation) {
        return viewer.view(allocation).execVnode();
    }

    private Map<String, String> estimated(Job job) {
        Map<String, String> parts = new TreeMap<>();
        if (job.startable() > 0) {
            facts.estimate().apply(job).ifPresent(top -> {
                Selections.count(job)
                        .ifPresent(several -> parts.put(
                                "alternative", Integer.toString(top.allocation().request() + 1)));
                parts.put("exec_vnode", vnodes(top.allocation()));
                parts.put("start_time", Long.toString(top.start().getEpochSecond()));
            });
        }
        return parts;
    }

    private @Nullable String dependencies(ListedJob listed) {
        Dependencies open = listed.job().id().isSubjob()
                ? Dependencies.NONE
                : listed.entry().dependencies();
        return open.isEmpty() ? null : open.at(server);
    }

    private Optional<Usage> usage(Job job) {
        return job.run()
                .flatMap(run -> job.end()
                        .map(JobEnd::usage)
                        .or(() -> run.suspensions().stopped().map(Suspension.Stopped::usage))
                        .or(() -> facts.live().usage(new RunId(job.id(), run.version()))));
    }

    private Map<String, String> resourcesUsed(Job job) {
        Instant started = job.progress().startedAt();
        if (started == null || job.progress().run() == null || job.phase() == Phase.PROVISIONING) {
            return Map.of();
        }
        Instant now = facts.live().now();
        Duration stoodStill = job.run().orElseThrow().suspensions().stoodStill(now);
        return usage(job)
                .map(usage -> ResourcesUsed.of(job, usage))
                .orElseGet(() -> ResourcesUsed.unmeasured(job, started.plus(stoodStill), now));
    }

    private Map<String, String> variables(Job job) {
        if (!viewer.seesPayloadsOf(job.owner())) {
            return Map.of();
        }
        Map<String, String> variables = new LinkedHashMap<>();
        job.runEnvironment()
                .filter(name -> job.end().isEmpty())
                .flatMap(facts.live()::payload)
                .or(() -> payload(job))
                .ifPresent(payload -> variables.putAll(payload.environment()));
        variables.put("PBS_O_QUEUE", submitQueue(job));
        variables.put("PBS_O_HOST", job.owner().host());
        return variables;
    }

    private @Nullable String fromPayload(Job job, Function<Payload, String> part) {
        return viewer.seesPayloadsOf(job.owner())
                ? payload(job).map(part).filter(text -> !text.isEmpty()).orElse(null)
                : null;
    }

    private Optional<Payload> payload(Job job) {
        ReadPayload read = lastRead.get();
        if (read == null || !read.name().equals(job.payload())) {
            read = new ReadPayload(job.payload(), facts.live().payload(job.payload()));
            lastRead.set(read);
        }
        return read.payload();
    }

    static String submitQueue(Job job) {
        return job.spec().attributes().getOrDefault("submit_queue", job.spec().queue());
    }

    private static String command(Payload payload, int skipped, int limit) {
        return payload.script().length > 0
                ? ""
                : payload.command().stream().skip(skipped).limit(limit).collect(Collectors.joining(" "));
    }

    private static String remaining(JobEntry array) {
        return array.isFinished() ? "-" : array.subjobs().waiting().toString();
    }

    private static @Nullable String subjobCounts(Job job) {
        Subjobs counts = job.subjobs();
        if (counts == null) {
            return null;
        }
        int queued = job.end().isEmpty() ? counts.queued() : 0;
        return "Queued:" + queued + " Running:" + counts.running() + " Exiting:" + counts.exiting() + " Expired:"
                + (counts.total() - queued - counts.active());
    }

    private static @Nullable String ofArrayOnly(Job job, String attribute) {
        return job.id().isSubjob() ? null : job.spec().attributes().get(attribute);
    }

    private static @Nullable String path(Job job, String attribute) {
        String path = job.attributes().get(attribute);
        Integer index = job.id().index();
        return path == null || index == null ? path : path.replace("^array_index^", index.toString());
    }

    private static @Nullable String positive(long number) {
        return number > 0 ? Long.toString(number) : null;
    }

    private static @Nullable String seconds(@Nullable Instant time) {
        return time == null ? null : Long.toString(time.getEpochSecond());
    }

    private static Map.Entry<String, Value<Job>> value(String attribute, Value<Job> reader) {
        return Map.entry(attribute, reader);
    }
}
