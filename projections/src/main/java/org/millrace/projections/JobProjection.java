package org.millrace.projections;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.millrace.commands.job.state.JobState;
import org.millrace.model.config.Config;
import org.millrace.model.job.JobId;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.projections.accounting.Accountant;
import org.millrace.projections.accounting.ReservationRecords;
import org.millrace.projections.job.JobChanges;
import org.millrace.projections.job.JobIndex;
import org.millrace.projections.job.JobOwners;
import org.millrace.projections.job.RunLists;
import org.millrace.projections.load.LoadCounter;
import org.millrace.projections.load.Loads;
import org.millrace.projections.reservation.ReservationIndex;
import org.millrace.projections.series.LoadHistory;
import org.millrace.projections.usage.UsageLedger;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.reservation.ReservationEvent;
import org.millrace.schemas.snapshot.SnapshotItem;

/** Follows the job shards: their jobs and history, the totals, the agents' lists and accounting. */
final class JobProjection {

    private final RunLists runLists = new RunLists();
    private final Accountant accountant = new Accountant();
    private final UsageLedger usage = new UsageLedger();
    private final JobOwners owners = new JobOwners();
    private final LoadHistory loadHistory = new LoadHistory();
    private LoadCounter counter = LoadCounter.EMPTY;
    private JobIndex jobs = JobIndex.EMPTY;
    private ReservationIndex reservations = ReservationIndex.EMPTY;

    void goOnFrom(Checkpoint checkpoint) {
        jobs = checkpoint.jobs();
        reservations = checkpoint.reservations();
        counter = checkpoint.counter();
    }

    /** After {@link #goOnFrom}, for a model that serves agents. */
    void listRuns(Function<JobId, Config> configOf) {
        counter.running().forEach(id -> runLists.update(jobs.find(id).orElseThrow(), configOf.apply(id)));
    }

    /** Applies the event to the shard's copy and to what queries read, and returns the jobs that it touched. */
    Set<JobId> index(Replica<JobState> shard, EventRecord record) {
        JobChanges changes = new JobChanges(jobs);
        changes.remember(record, shard.own());
        for (RowChange write : shard.apply(record)) {
            changes.follow(write);
            reservations = reservations.following(write);
        }
        JobIndex before = jobs;
        jobs = changes.jobs();

        ResourceCatalog catalog = shard.config().resources();
        for (JobId id : changes.touched()) {
            jobs.find(id).ifPresent(job -> counter = counter.updated(before.find(id), job, catalog, record.at()));
        }
        return changes.touched();
    }

    /** Indexes the event, keeps the ledgers, and adds to {@code news} what listeners are to hear. */
    void apply(Replica<JobState> shard, EventRecord record, List<Consumer<Listener>> news) {
        JobIndex before = jobs;
        Set<JobId> touched = index(shard, record);
        Config config = shard.config();
        for (JobId id : touched) {
            loadHistory.jobChanged(before.find(id), jobs.find(id), record.at());
            jobs.find(id).ifPresent(job -> relist(job, config, news));
            news.add(listener -> listener.jobChanged(id));
        }
        if (record.event() instanceof JobEvent.Finished
                || record.event() instanceof JobEvent.Requeued
                || record.event() instanceof JobEvent.ProvisioningStopped) {
            before.find(((JobEvent.OfJob) record.event()).job())
                    .flatMap(Job::runEnvironment)
                    .ifPresent(name -> news.add(listener -> listener.payloadReleased(name)));
        }
        if (record.event() instanceof JobEvent.Suspended suspended) {
            news.add(listener -> listener.suspended(suspended, record.at()));
        }
        if (record.event() instanceof JobEvent.StartProposed proposed) {
            news.add(listener -> listener.startProposed(proposed.job().number()));
        } else if (record.event() instanceof JobEvent.Purged purged) {
            owners.purged(purged.job().number(), record.at());
            news.add(listener -> listener.payloadReleased(purged.payload()));
        } else if (record.event() instanceof JobEvent.OfJob event) {
            if (event instanceof JobEvent.Created created) {
                owners.add(created.job().number(), created.owner(), record.at());
            }
            before.find(event.job()).ifPresent(job -> usage.follow(event, record.at(), job));
            jobs.find(event.job())
                    .ifPresent(after -> accountant
                            .recordsOf(
                                    event, record.at(), before.find(event.job()).orElse(after), after, config)
                            .forEach(line -> news.add(listener -> listener.accounted(line))));
        } else if (record.event() instanceof ReservationEvent.Described event) {
            ReservationRecords.of(event, record.at(), config.serverName())
                    .ifPresent(line -> news.add(listener -> listener.accounted(line)));
        } else if (record.event() instanceof CommonEvent.Configured) {
            // A queue's kill_delay is part of its runs' listing.
            runLists.jobs().forEach(id -> shard.own().find(id).ifPresent(job -> relist(job, config, news)));
        }
    }

    /** As they are now. They may be read later, on any thread. */
    List<Stream<SnapshotItem.Ledger>> ledgers() {
        return List.of(usage.items(), owners.items(), accountant.items(), loadHistory.items());
    }

    void read(SnapshotItem.Ledger item) {
        if (item instanceof SnapshotItem.RunsUsed used) {
            usage.read(used);
        } else if (item instanceof SnapshotItem.JobsOwned owned) {
            owners.read(owned);
        } else if (item instanceof SnapshotItem.ShrunkRun shrunk) {
            accountant.read(shrunk);
        } else if (item instanceof SnapshotItem.LoadStep step) {
            loadHistory.read(step);
        }
    }

    LoadCounter counter() {
        return counter;
    }

    JobIndex jobs() {
        return jobs;
    }

    ReservationIndex reservations() {
        return reservations;
    }

    Loads loads() {
        return counter.loads();
    }

    LoadHistory loadHistory() {
        return loadHistory;
    }

    UsageLedger usage() {
        return usage;
    }

    JobOwners owners() {
        return owners;
    }

    RunLists runLists() {
        return runLists;
    }

    private void relist(Job job, Config config, List<Consumer<Listener>> news) {
        runLists.update(job, config).forEach(host -> news.add(listener -> listener.runsChanged(host)));
    }
}
