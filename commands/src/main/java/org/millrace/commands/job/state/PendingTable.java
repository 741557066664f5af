package org.millrace.commands.job.state;

import java.util.List;
import java.util.Optional;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.scheduler.Allocation;

/** The proposed starts that wait for {@code runjob} hooks. Those of one job are judged one at a time, oldest first. */
public final class PendingTable {
    private final Table<JobRow.PendingStart> table;

    PendingTable(Store store) {
        table = new Table<>(store, "pending-start", JobRow.PendingStart.class);
    }

    public Optional<JobRow.PendingStart> first(long job) {
        return table.first(Key.of(job), 1).stream().findFirst();
    }

    public Optional<JobRow.PendingStart> find(long job, String partition, long allocation) {
        return table.get(key(job, partition, allocation));
    }

    /** The numbers of the jobs that have any. */
    public List<Long> jobs() {
        return table.all().stream()
                .map(pending -> pending.job().number())
                .distinct()
                .toList();
    }

    void add(JobRow.PendingStart pending) {
        Allocation allocation = pending.allocation();
        table.put(key(pending.job().number(), allocation.partition(), allocation.id()), pending);
    }

    void remove(long job, String partition, long allocation) {
        table.remove(key(job, partition, allocation));
    }

    private static Key key(long job, String partition, long allocation) {
        return Key.of(job).and(partition).and(allocation);
    }
}
