package org.millrace.projections.trace;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.model.status.TraceLine;
import org.millrace.projections.EventLog;
import org.millrace.projections.job.JobEntry;
import org.millrace.projections.job.JobFacts;
import org.millrace.projections.job.JobIndex;
import org.millrace.projections.query.Viewer;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobSpec;

/** Reads one job's story out of the event log. */
public final class JobTrace {
    /** The server that stamped an event may have a clock that is ahead of this one's. */
    private static final Duration CLOCK_SKEW = Duration.ofHours(1);

    private record Subject(Identity owner, JobSpec spec) {}

    private final Wording wording;
    private final long number;
    private final @Nullable Integer index;
    private final List<TraceLine> lines = new ArrayList<>();
    private final Set<String> saidByScheduler = new HashSet<>();
    private final Set<String> partitions = new TreeSet<>();
    private @Nullable Subject subject;
    private Instant first;
    private Instant last;

    private JobTrace(JobRef job, Instant from, Instant to, Viewer viewer) {
        wording = new Wording(viewer);
        number = job.number();
        index = indexOf(job);
        first = from;
        last = to;
    }

    public static List<TraceLine> of(String jobId, JobIndex jobs, Viewer viewer, JobFacts facts, EventLog log) {
        JobRef job = JobRef.parse(jobId, viewer.config()::isThisServer);
        Optional<JobEntry> known = jobs.entry(job.number());
        Instant from = known.map(entry -> entry.job().times().created()).orElse(Instant.EPOCH);
        Instant to = known.filter(JobEntry::isFinished)
                .map(entry -> entry.job().times().modified())
                .orElseGet(() -> facts.live().now().plus(CLOCK_SKEW));
        JobTrace trace = new JobTrace(job, from, to, viewer);
        log.read(facts.layout().shardOf(Address.job(job.number())), from, to, trace::readJobShard);
        Optional<Instant> trimmedBefore = trace.subject == null ? log.trimmedBefore() : Optional.empty();
        trimmedBefore.ifPresent(time -> known.ifPresent(entry -> trace.beginLate(entry.job(), time)));
        trace.requireVisible(viewer, jobId.strip(), trimmedBefore);
        for (String partition : trace.partitions) {
            log.read(ShardId.scheduler(partition), trace.first, trace.last, trace::readScheduler);
        }
        return trace.lines.stream().sorted(Comparator.comparing(TraceLine::at)).toList();
    }

    private static @Nullable Integer indexOf(JobRef job) {
        if (job.subjobs() == null) {
            return null;
        }
        IndexSet indices = IndexSet.parse(job.subjobs());
        if (indices.size() != 1) {
            throw PbsError.INVALID_REQUEST.about(job.toString()).advising("name one subjob, or the whole array");
        }
        return indices.ranges().get(0).first();
    }

    /** For a job whose first events have been trimmed. */
    private void beginLate(Job job, Instant trimmedBefore) {
        subject = new Subject(job.owner(), job.spec());
        Optional.ofNullable(job.terms().partition()).ifPresent(partitions::add);
        lines.add(
                0,
                new TraceLine(
                        job.times().created(),
                        "S",
                        "Job submitted by " + job.owner() + "; its events from before "
                                + trimmedBefore.truncatedTo(ChronoUnit.SECONDS) + " are no longer kept"));
    }

    private void readJobShard(EventRecord record) {
        Event event = record.event();
        if (!Mentions.any(event, id -> id.number() == number)) {
            return;
        }
        if (event instanceof JobEvent.Created creation) {
            subject = new Subject(creation.owner(), creation.terms().spec());
            first = record.at();
            Optional.ofNullable(creation.terms().partition()).ifPresent(partitions::add);
        } else if (event instanceof JobEvent.Moved moved) {
            Optional.ofNullable(moved.terms().partition()).ifPresent(partitions::add);
        } else if (event instanceof JobEvent.Altered altered) {
            Optional.ofNullable(altered.terms().partition()).ifPresent(partitions::add);
        } else if (event instanceof JobEvent.Repartitioned repartitioned) {
            partitions.add(repartitioned.partition());
        } else if (event instanceof JobEvent.Finished finished && isTraced(finished.job())) {
            last = record.at();
        }
        if (isPartOfStory(event)) {
            wording.of(record).forEach(text -> lines.add(new TraceLine(record.at(), "S", text)));
        }
    }

    /** A scheduler goes over a waiting job again and again, so each thing that it says is told once. */
    private void readScheduler(EventRecord record) {
        if (Mentions.any(record.event(), this::isTraced)) {
            wording.of(record).stream()
                    .filter(saidByScheduler::add)
                    .forEach(text -> lines.add(new TraceLine(record.at(), "L", text)));
        }
    }

    /** A subjob's story begins with its array's. An array's leaves out its subjobs, which may be a million. */
    private boolean isPartOfStory(Event event) {
        if (index != null && event instanceof JobEvent.SubjobsDeleted deleted) {
            return deleted.among() == null || deleted.among().contains(index);
        }
        return event instanceof JobEvent.Created
                || (event instanceof JobEvent.OfJob own ? isTraced(own.job()) : Mentions.any(event, this::isTraced));
    }

    private boolean isTraced(JobId id) {
        return id.number() == number && Objects.equals(id.index(), index);
    }

    private void requireVisible(Viewer viewer, String jobId, Optional<Instant> trimmedBefore) {
        Subject job = subject;
        if (job == null || !hasSubjob(job.spec())) {
            throw PbsError.UNKNOWN_JOB
                    .about(jobId)
                    .advising(trimmedBefore
                            .map(time -> "events from before " + time.truncatedTo(ChronoUnit.SECONDS)
                                    + " are no longer kept")
                            .orElse(""));
        }
        if (!viewer.seesJobsOf().test(job.owner())) {
            throw PbsError.UNAUTHORIZED.about(jobId);
        }
    }

    private boolean hasSubjob(JobSpec spec) {
        Integer wanted = index;
        return wanted == null
                || spec.attribute(Job.INDICES)
                        .filter(indices -> IndexSet.parse(indices).contains(wanted))
                        .isPresent();
    }
}
