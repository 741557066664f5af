package org.millrace.projections.accounting;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.Config;
import org.millrace.model.job.JobId;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.projections.job.ResourcesUsed;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEnd;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.snapshot.SnapshotItem;
import org.millrace.schemas.snapshot.SnapshotItem.ShrunkRun;

/**
 * Derives accounting records from a job shard's events. It reads nothing from any other shard and nothing live, so a
 * replay gives the same records.
 */
public final class Accountant {
    /** The runs that have released nodes. Each stretch between two releases is accounted for by itself. */
    private final Map<JobId, ShrunkRun> shrunk = new HashMap<>();

    private record Entry(char type, String text) {
        Entry(char type, Fields fields) {
            this(type, fields.toString());
        }
    }

    /** The records for an event, given its job just before and just after it. */
    public List<AccountingRecord> recordsOf(JobEvent.OfJob event, Instant at, Job before, Job after, Config config) {
        String server = config.serverName();
        String id = event instanceof JobEvent.SubjobsDeleted some
                ? some.job().number() + "[" + some.among() + "]." + server
                : event.job().at(server);
        return entries(event, at, before, after, config.resources()).stream()
                .map(entry -> new AccountingRecord(at, entry.type(), id, entry.text()))
                .toList();
    }

    public Stream<SnapshotItem.Ledger> items() {
        return List.<SnapshotItem.Ledger>copyOf(shrunk.values()).stream();
    }

    public void read(ShrunkRun item) {
        shrunk.put(item.whole().id(), item);
    }

    private List<Entry> entries(JobEvent.OfJob event, Instant at, Job before, Job after, ResourceCatalog catalog) {
        if (event instanceof JobEvent.Created || event instanceof JobEvent.Moved) {
            return List.of(new Entry('Q', JobFields.queued(after)));
        }
        List<Entry> provisioning = provisioning(event, at, before, after, catalog);
        if (!provisioning.isEmpty()) {
            return provisioning;
        }
        if (event instanceof JobEvent.Started || event instanceof JobEvent.ArrayBegan) {
            return List.of(new Entry('S', JobFields.started(after, catalog)));
        }
        if (event instanceof JobEvent.Altered altered) {
            return List.of(new Entry('a', JobFields.altered(after, altered.changed())));
        }
        if (event instanceof JobEvent.DeletionRequested request) {
            return List.of(deleted(request.deletion().by()));
        }
        if (event instanceof JobEvent.SubjobsDeleted some && some.among() != null) {
            return List.of(deleted(some.by()));
        }
        if (event instanceof JobEvent.NodesReleased) {
            return released(before, after, at, catalog);
        }
        if (event instanceof JobEvent.Suspended suspended) {
            return List.of(new Entry('z', JobFields.suspended(after, suspended.usage())));
        }
        if (event instanceof JobEvent.Resumed) {
            return List.of(new Entry('r', new Fields()));
        }
        if (event instanceof JobEvent.Requeued requeued) {
            return runEnded('R', before, at, requeued.exitStatus(), requeued.usage());
        }
        return event instanceof JobEvent.Finished finished ? finished(before, finished.end()) : List.of();
    }

    /** A run that has to be provisioned gets its {@code S} only when that is over. */
    private static List<Entry> provisioning(
            JobEvent.OfJob event, Instant at, Job before, Job after, ResourceCatalog catalog) {
        if (event instanceof JobEvent.Started && after.phase() == Phase.PROVISIONING) {
            return List.of(new Entry('P', JobFields.provisioning(after, "START").add("start_time", at)));
        }
        if (event instanceof JobEvent.Provisioned) {
            return List.of(provisioned(before, "SUCCESS", at), new Entry('S', JobFields.started(after, catalog)));
        }
        return event instanceof JobEvent.ProvisioningStopped ? List.of(provisioned(before, "FAILURE", at)) : List.of();
    }

    private static Entry provisioned(Job job, String status, Instant at) {
        return new Entry(
                'p', JobFields.provisioning(job, "END").add("status", status).add("end_time", at));
    }

    private static Entry deleted(String by) {
        return new Entry('D', new Fields().add("requestor", by));
    }

    private List<Entry> released(Job before, Job after, Instant at, ResourceCatalog catalog) {
        ShrunkRun earlier = shrunk.getOrDefault(
                before.id(),
                new ShrunkRun(before, requireNonNull(before.progress().startedAt())));
        shrunk.put(before.id(), new ShrunkRun(earlier.whole(), at));
        return List.of(
                new Entry('u', JobFields.stretch(before, 0, ResourcesUsed.unmeasured(before, earlier.since(), at))),
                new Entry('c', JobFields.started(after, catalog)));
    }

    private List<Entry> finished(Job job, JobEnd end) {
        List<Entry> entries = new ArrayList<>();
        if (end.cause() == JobEnd.Cause.ABORTED) {
            entries.add(new Entry('A', Fields.plain("Job deleted: " + end.note())));
        }
        if (job.run().isPresent() || (job.id().isArrayParent() && job.hasStarted())) {
            entries.addAll(runEnded('E', job, end.at(), end.exitStatus(), end.usage()));
        }
        return entries;
    }

    private List<Entry> runEnded(char type, Job job, Instant at, @Nullable Integer exitStatus, Usage usage) {
        ShrunkRun last = shrunk.remove(job.id());
        if (last == null) {
            return List.of(new Entry(type, JobFields.ended(job, at, exitStatus, usage)));
        }
        SortedMap<String, String> used = ResourcesUsed.of(job, usage);
        used.putAll(ResourcesUsed.unmeasured(job, last.since(), at));
        return List.of(
                new Entry('e', JobFields.stretch(job, usage.sessionId(), used)),
                new Entry(type, JobFields.ended(last.whole(), at, exitStatus, usage)));
    }
}
