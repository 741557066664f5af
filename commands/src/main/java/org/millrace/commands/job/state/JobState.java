package org.millrace.commands.job.state;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.millrace.commands.mail.Outbox;
import org.millrace.model.job.Dependencies;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobRow;

/** The jobs of one shard, for reading. Only the appliers in this package change them. */
public final class JobState {
    final Table<Job> jobs;
    final Table<JobRow.Stub> stubs;
    final Table<JobRow.RunOneGroup> groups;
    final Table<JobRow.Pointer> parked;
    final SubjobTables subjobs;
    final LinkTable links;
    final Timetable executionTimes;
    final PendingTable pending;
    final Timetable backoffs;
    final Timetable endTimes;
    final Timetable routingTime;
    final UnreportedCounts unreported;
    private final ReservationTable reservations;
    private final WatchTable watches;
    private final Outbox outbox;

    public JobState(Store store) {
        jobs = new Table<>(store, "job", Job.class);
        stubs = new Table<>(store, "stub", JobRow.Stub.class);
        groups = new Table<>(store, "run-one", JobRow.RunOneGroup.class);
        parked = new Table<>(store, "parked", JobRow.Pointer.class);
        subjobs = new SubjobTables(store);
        links = new LinkTable(store);
        executionTimes = new Timetable(store, "execution-time");
        pending = new PendingTable(store);
        backoffs = new Timetable(store, "backoff");
        endTimes = new Timetable(store, "end-time");
        routingTime = new Timetable(store, "routing-time");
        unreported = new UnreportedCounts(store);
        reservations = new ReservationTable(store);
        watches = new WatchTable(store);
        outbox = new Outbox(store);
    }

    /** The unfinished job or array with this number. */
    public Optional<Job> find(long number) {
        return jobs.get(Key.of(number));
    }

    /** The unfinished job, array or subjob with this id. */
    public Optional<Job> find(JobId id) {
        Optional<Job> whole = find(id.number());
        Integer index = id.index();
        return index == null ? whole : whole.flatMap(array -> subjobs.find(array, index));
    }

    /** A job that is known to be unfinished. */
    public Job get(JobId id) {
        return find(id).orElseThrow(() -> new IllegalStateException("no job " + id));
    }

    /** Every unfinished job and array, by number. */
    public List<Job> all() {
        return jobs.all();
    }

    /** The next unfinished jobs and arrays, by number. A negative number starts with the first. */
    public List<Job> after(long number, int limit) {
        return number < 0 ? jobs.first(Key.ALL, limit) : jobs.after(Key.ALL, Key.of(number), limit);
    }

    public Optional<JobRow.Stub> stub(long number) {
        return stubs.get(Key.of(number));
    }

    public ReservationTable reservations() {
        return reservations;
    }

    public WatchTable watches() {
        return watches;
    }

    public Outbox outbox() {
        return outbox;
    }

    public SubjobTables subjobs() {
        return subjobs;
    }

    public LinkTable links() {
        return links;
    }

    public Optional<JobRow.RunOneGroup> runOneGroup(long number) {
        return groups.get(Key.of(number));
    }

    /** The jobs in routing queues, by number. A negative {@code after} starts with the first. */
    public List<Job> parked(long after, int limit) {
        List<JobRow.Pointer> found =
                after < 0 ? parked.first(Key.ALL, limit) : parked.after(Key.ALL, Key.of(after), limit);
        return found.stream().map(pointer -> get(pointer.job())).toList();
    }

    /** The jobs whose {@code Execution_Time} has not come. */
    public Timetable executionTimes() {
        return executionTimes;
    }

    public PendingTable pending() {
        return pending;
    }

    /** The jobs that a rejected start keeps back, by when that ends. */
    public Timetable backoffs() {
        return backoffs;
    }

    /** The stubs, by when their jobs ended. */
    public Timetable endTimes() {
        return endTimes;
    }

    /** When the jobs in routing queues are next to be tried. */
    public Optional<Instant> routingTime() {
        return routingTime.earliest();
    }

    public UnreportedCounts unreported() {
        return unreported;
    }

    /** {@code depend} as shown: what an unfinished job still waits for, and what waits for it. */
    public Dependencies dependencies(Job job) {
        if (!job.waits().linked()) {
            return Dependencies.NONE;
        }
        List<Dependencies.Entry> entries = links.of(job.id(), Integer.MAX_VALUE).stream()
                .map(link -> new Dependencies.Entry(
                        link.type(), JobRef.to(link.other()), link.other().array()))
                .toList();
        return new Dependencies(entries, job.waits().expected());
    }
}
