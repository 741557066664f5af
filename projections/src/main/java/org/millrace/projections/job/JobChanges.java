package org.millrace.projections.job;

import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.millrace.commands.job.state.JobState;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobId;
import org.millrace.projections.RowChange;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow;

/** Brings the index of jobs up to date with one event of a job shard, and notes which jobs that touched. */
public final class JobChanges {
    private final Set<JobId> touched = new LinkedHashSet<>();
    private JobIndex jobs;

    public JobChanges(JobIndex jobs) {
        this.jobs = jobs;
    }

    /** Keeps what the shard is about to forget, so it comes before the event is applied there. */
    public void remember(EventRecord record, JobState shard) {
        Event event = record.event();
        if (event instanceof JobEvent.Finished finished) {
            Job job = shard.get(finished.job()).finishedBy(finished, record.at());
            change(
                    job.id(),
                    entry -> job.id().isSubjob() ? entry.with(entry.subjobs().withFinished(job)) : entry.with(job));
        } else if (event instanceof JobEvent.SubjobsDeleted deleted) {
            IndexSet indices = shard.subjobs().unstarted(shard.get(deleted.job()), deleted.among());
            SubjobIndex.Deleted how = new SubjobIndex.Deleted(deleted, record.at());
            change(deleted.job(), entry -> entry.with(entry.subjobs().withDeleted(indices, how)));
        } else if (event instanceof JobEvent.Purged purged) {
            jobs = jobs.without(purged.job().number());
            touched.add(purged.job());
        }
    }

    /** Follows one write of the shard's own appliers. */
    public void follow(RowChange write) {
        if (write.after() instanceof Job job) {
            store(job);
        } else if (write.after() instanceof JobRow.Subjob subjob) {
            change(subjob.id(), entry -> entry.with(entry.subjobs().with(subjob)));
        } else if (write.after() instanceof JobRow.Linked added) {
            change(added.job(), entry -> entry.withLinks(entry.links().plus(added.link())));
        } else if (write.before() instanceof JobRow.Linked removed) {
            change(removed.job(), entry -> entry.withLinks(entry.links().minus(removed.link())));
        }
    }

    public JobIndex jobs() {
        return jobs;
    }

    public Set<JobId> touched() {
        return touched;
    }

    private void store(Job job) {
        Optional<JobEntry> old = jobs.entry(job.id().number());
        jobs = jobs.with(old.map(entry -> entry.with(job)).orElseGet(() -> JobEntry.of(job)));
        touched.add(job.id());
        // Running subjobs take their queue and limits from their array.
        old.filter(entry -> job.subjobs() != null && !entry.job().terms().equals(job.terms()))
                .ifPresent(entry -> entry.subjobs().started().values().forEach(subjob -> touched.add(subjob.id())));
    }

    /** A job's last dependencies may be cleared after it has been purged. */
    private void change(JobId id, UnaryOperator<JobEntry> change) {
        jobs.entry(id.number()).ifPresent(entry -> {
            jobs = jobs.with(change.apply(entry));
            touched.add(id);
            touched.add(id.parent());
        });
    }
}
