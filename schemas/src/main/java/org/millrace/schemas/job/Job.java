package org.millrace.schemas.job;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.job.JobId;
import org.millrace.model.partition.Partitions;
import org.millrace.model.request.Request;
import org.millrace.schemas.admission.Tally;

/**
 * A job or an array as its shard stores it. A subjob is shown in this form too, made up from its array.
 *
 * @param version changes with its request or state; a subjob has its array's
 * @param subjobs set only for an array
 */
public record Job(
        JobId id,
        Identity owner,
        String payload,
        long version,
        Terms terms,
        Times times,
        Waits waits,
        Progress progress,
        @Nullable Subjobs subjobs)
        implements JobRow {

    public static final String HOLD_TYPES = "Hold_Types";
    public static final String EXECUTION_TIME = "Execution_Time";
    public static final String DEPEND = "depend";
    public static final String INDICES = "array_indices_submitted";
    public static final String THROTTLE = "max_run_subjobs";

    public JobSpec spec() {
        return terms.spec();
    }

    public Optional<Run> run() {
        return Optional.ofNullable(progress.run());
    }

    /** What is set on the job, with what {@code runjob} hooks changed for its run. */
    public SortedMap<String, String> attributes() {
        return run().map(Run::clearance)
                .map(clearance -> {
                    SortedMap<String, String> all = new TreeMap<>(spec().attributes());
                    all.putAll(clearance.attributes());
                    return all;
                })
                .orElse(spec().attributes());
    }

    /** The name of the payload that {@code runjob} hooks gave its run, whose variables replace the job's. */
    public Optional<String> runEnvironment() {
        return run().map(Run::clearance).map(Clearance::environment);
    }

    public Optional<JobEnd> end() {
        return Optional.ofNullable(progress.end());
    }

    /** What {@code Resource_List} shows: the request that it runs with, or else its first. */
    public Request request() {
        Run run = progress.run();
        if (run != null && run.request() != null) {
            return run.request();
        }
        return spec().requests().get(run == null ? 0 : run.allocation().request());
    }

    public Phase phase() {
        if (progress.end() != null) {
            return finalPhase(progress.end());
        }
        if (progress.run() != null) {
            return progress.run().phase();
        }
        if (progress.deletion() != null) {
            return Phase.EXITING;
        }
        return id.isSubjob() ? Phase.QUEUED : waitingPhase();
    }

    private static Phase finalPhase(JobEnd end) {
        return switch (end.cause()) {
            case EXITED -> Objects.equals(end.exitStatus(), 0) ? Phase.FINISHED : Phase.FAILED;
            case LOST -> Phase.FAILED;
            case DELETED, ABORTED -> Phase.TERMINATED;
        };
    }

    private Phase waitingPhase() {
        if (waits.forOtherJobs()) {
            return Phase.DEPENDENT;
        }
        if (!holds().isEmpty()) {
            return Phase.HELD;
        }
        if (waits.forTime()) {
            return Phase.WAITING;
        }
        return subjobs != null && hasStarted() ? Phase.BEGUN : Phase.QUEUED;
    }

    /** It has had a run, now or earlier; for an array, one of its subjobs has. */
    public boolean hasStarted() {
        return progress.startedAt() != null;
    }

    /** It has a run at this stage, suspended or not. */
    public boolean isAt(Run.Stage stage) {
        return progress.end() == null
                && progress.run() != null
                && progress.run().stage() == stage;
    }

    /** It has a run, or one of its subjobs has. */
    public boolean isActive() {
        return progress.run() != null || (subjobs != null && subjobs.active() > 0);
    }

    /** It is the one that runs, as far as a {@code runone} group is concerned. An array never gives the turn back. */
    public boolean hasTurn() {
        return subjobs == null ? progress.run() != null : hasStarted();
    }

    public boolean isRerunnable() {
        return !"False".equals(spec().attributes().get("Rerunable")) && !isInteractive();
    }

    public boolean isInteractive() {
        return "True".equals(spec().attributes().get("interactive"));
    }

    /** The letters of the holds that have been put on it; empty if none. */
    public String holds() {
        return spec().attribute(HOLD_TYPES).filter(types -> !types.equals("n")).orElse("");
    }

    /** {@code Hold_Types} as shown, where waiting for another job is a system hold. */
    public String holdTypes() {
        String all = waits.forOtherJobs() && !holds().contains("s") ? holds() + "s" : holds();
        return all.isEmpty() ? "n" : all;
    }

    public Optional<Instant> executionTime() {
        return spec().attribute(EXECUTION_TIME).map(Long::parseLong).map(Job::atSecond);
    }

    /** Times past any calendar are cut short, so that they still fit in milliseconds. */
    private static Instant atSecond(long second) {
        return Instant.ofEpochSecond(Math.max(0, Math.min(second, 1L << 40)));
    }

    /** How many starts its shard would accept now. */
    public int startable() {
        if (terms.partition() == null
                || !phase().isReady()
                || waits.backoffEnd().isPresent()) {
            return 0;
        }
        if (subjobs == null) {
            return 1;
        }
        long throttle = spec().attribute(THROTTLE).map(Long::parseLong).orElse(Long.MAX_VALUE);
        return (int) Math.max(0, Math.min(subjobs.queued(), throttle - subjobs.active()));
    }

    /** Where it runs or ran, else where it waits. As in PBS, the default partition is not shown. */
    public Optional<String> shownPartition() {
        return run().map(run -> run.allocation().partition())
                .or(() -> Optional.ofNullable(terms.partition()))
                .or(() -> spec().attribute(Partitions.ATTRIBUTE))
                .filter(partition -> !partition.equals(Partitions.DEFAULT));
    }

    public Tally.Holder holder() {
        return new Tally.Holder(spec().queue(), owner.user(), spec().group(owner), spec().project());
    }

    /** What it counts for against queued limits. */
    public Tally tally() {
        return new Tally(
                holder(), terms.weight().times(unfinished()), terms.weight().times(queued()));
    }

    /** As how many jobs it counts. */
    public int unfinished() {
        return subjobs == null ? 1 : subjobs.unfinished();
    }

    /** As how many jobs in state Q it counts. */
    public int queued() {
        if (!phase().isReady()) {
            return 0;
        }
        return subjobs == null ? 1 : subjobs.queued();
    }

    /** A subjob of this array that has never started. */
    public Job subjob(int index) {
        Progress none = Progress.unstarted(progress.runCount());
        return new Job(id.subjob(index), owner, payload, version, terms, times, Waits.NONE, none, null);
    }

    public Job subjob(JobRow.Subjob row) {
        return subjob(requireNonNull(row.id().index())).with(row.progress()).modifiedAt(row.modifiedAt());
    }

    /** The job as history keeps it, from the job as it was just before the event. */
    public Job finishedBy(JobEvent.Finished event, Instant at) {
        return with(progress.ended(event.end())).modifiedAt(at);
    }

    /** A subjob that was deleted while it waited, as history shows it. */
    public Job deletedBy(JobEvent.SubjobsDeleted event, Instant at) {
        JobEnd end = JobEnd.unreported(JobEnd.Cause.DELETED, null, at, "");
        return with(progress.deleted(new Deletion(event.by(), false)).ended(end))
                .modifiedAt(at);
    }

    public Job modifiedAt(Instant at) {
        return with(new Times(times.created(), times.queued(), at, times.eligible()));
    }

    public Job inNextVersion() {
        return new Job(id, owner, payload, version + 1, terms, times, waits, progress, subjobs);
    }

    public Job with(Terms changed) {
        return new Job(id, owner, payload, version, changed, times, waits, progress, subjobs);
    }

    public Job with(Times changed) {
        return new Job(id, owner, payload, version, terms, changed, waits, progress, subjobs);
    }

    public Job with(Waits changed) {
        return new Job(id, owner, payload, version, terms, times, changed, progress, subjobs);
    }

    public Job with(Progress changed) {
        return new Job(id, owner, payload, version, terms, times, waits, changed, subjobs);
    }

    public Job with(Subjobs changed) {
        return new Job(id, owner, payload, version, terms, times, waits, progress, changed);
    }
}
