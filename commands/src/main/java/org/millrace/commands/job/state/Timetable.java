package org.millrace.commands.job.state;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.job.JobRow;

/** Jobs in order of some time. The earliest is asked for after every command, so it is remembered. */
public final class Timetable {
    private final Table<JobRow.Due> table;
    private Optional<Instant> earliest = Optional.empty();
    private boolean earliestIsKnown;

    Timetable(Store store, String name) {
        table = new Table<>(store, name, JobRow.Due.class);
        readEarliest();
    }

    public Optional<Instant> earliest() {
        if (!earliestIsKnown) {
            readEarliest();
        }
        return earliest;
    }

    /** The numbers of the first jobs whose time is not after {@code time}. */
    public List<Long> until(Instant time, int limit) {
        if (earliest().filter(first -> !first.isAfter(time)).isEmpty()) {
            return List.of();
        }
        return table.first(Key.ALL, limit).stream()
                .filter(due -> !due.at().isAfter(time))
                .map(JobRow.Due::job)
                .toList();
    }

    void add(Instant at, long job) {
        table.put(key(at, job), new JobRow.Due(at, job));
        if (earliest.isEmpty() || at.isBefore(earliest.get())) {
            earliest = Optional.of(at);
        }
    }

    void remove(Instant at, long job) {
        table.remove(key(at, job));
        if (earliest.equals(Optional.of(at))) {
            earliestIsKnown = false;
        }
    }

    private void readEarliest() {
        earliest = table.first(Key.ALL, 1).stream().findFirst().map(JobRow.Due::at);
        earliestIsKnown = true;
    }

    private static Key key(Instant at, long job) {
        return Key.of(at.toEpochMilli()).and(job);
    }
}
