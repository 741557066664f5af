package org.millrace.commands.job.state;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobRow;

/** What admission must add to its counts to match this shard, by holder. The rows live for a second at most. */
public final class UnreportedCounts {
    private final Table<JobRow.Unreported> table;
    private final SortedMap<String, JobRow.Unreported> byHolder = new TreeMap<>();

    UnreportedCounts(Store store) {
        table = new Table<>(store, "unreported", JobRow.Unreported.class);
        table.all().forEach(row -> byHolder.put(key(row.difference()).toString(), row));
    }

    /** When the oldest difference arose. */
    public Optional<Instant> since() {
        return byHolder.values().stream().map(JobRow.Unreported::since).min(Comparator.naturalOrder());
    }

    public List<Tally> first(int limit) {
        return byHolder.values().stream()
                .limit(limit)
                .map(JobRow.Unreported::difference)
                .toList();
    }

    /** The job now counts as so many more jobs, and so many more in state Q. */
    void add(Job job, int unfinished, int queued, Instant at) {
        if (unfinished == 0 && queued == 0) {
            return;
        }
        Tally.Count weight = job.terms().weight();
        Tally difference = new Tally(job.holder(), weight.times(unfinished), weight.times(queued));
        Key key = key(difference);
        JobRow.Unreported earlier = byHolder.get(key.toString());
        JobRow.Unreported row = earlier == null
                ? new JobRow.Unreported(difference, at)
                : new JobRow.Unreported(earlier.difference().plus(difference), earlier.since());
        if (row.difference().isZero()) {
            remove(key);
        } else {
            table.put(key, row);
            byHolder.put(key.toString(), row);
        }
    }

    void removeFirst(int holders) {
        first(holders).forEach(difference -> remove(key(difference)));
    }

    private void remove(Key key) {
        table.remove(key);
        byHolder.remove(key.toString());
    }

    private static Key key(Tally tally) {
        Tally.Holder holder = tally.holder();
        return Key.of(holder.queue()).and(holder.user()).and(holder.group()).and(holder.project());
    }
}
