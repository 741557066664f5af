package org.millrace.commands.job.state;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.millrace.model.job.JobId;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.suspension.WatchEvent;
import org.millrace.schemas.suspension.WatchRow;
import org.millrace.schemas.suspension.WatchRow.Gathering;
import org.millrace.schemas.suspension.WatchRow.Watch;

/** The runs and requests that wait for agents and ledgers. Every end of a run asks, so watches are kept on the heap. */
public final class WatchTable {
    private final Table<Watch> watches;
    private final Table<Gathering> gatherings;
    private final Map<JobId, Watch> byJob = new HashMap<>();
    private final NavigableSet<Watch> byDue =
            new TreeSet<>(Comparator.comparing(Watch::due).thenComparing(Watch::job));

    WatchTable(Store store) {
        watches = new Table<>(store, "watch", Watch.class);
        gatherings = new Table<>(store, "gathering", Gathering.class);
        watches.all().forEach(this::index);
    }

    public Optional<Watch> of(JobId job) {
        return Optional.ofNullable(byJob.get(job));
    }

    public Optional<Instant> nextDue() {
        return byDue.isEmpty() ? Optional.empty() : Optional.of(byDue.first().due());
    }

    public List<Watch> dueBy(Instant time, int limit) {
        return byDue.stream()
                .takeWhile(watch -> !watch.due().isAfter(time))
                .limit(limit)
                .toList();
    }

    public Optional<Gathering> gathering(String request) {
        return gatherings.get(Key.of(request));
    }

    void put(Watch watch) {
        watches.put(key(watch.job()), watch);
        index(watch);
    }

    void remove(JobId job) {
        watches.remove(key(job));
        Optional.ofNullable(byJob.remove(job)).ifPresent(byDue::remove);
    }

    void put(Gathering gathering) {
        gatherings.put(Key.of(gathering.request()), gathering);
    }

    void count(WatchEvent.PartsCounted counted) {
        Gathering was = gathering(counted.request()).orElseThrow();
        int open = was.open() + counted.more();
        if (open == 0) {
            gatherings.remove(Key.of(was.request()));
        } else {
            List<WatchRow.Part> parts = Stream.concat(was.parts().stream(), Stream.ofNullable(counted.kept()))
                    .toList();
            put(new Gathering(was.request(), was.asker(), was.kind(), open, parts));
        }
    }

    private void index(Watch watch) {
        Optional.ofNullable(byJob.put(watch.job(), watch)).ifPresent(byDue::remove);
        byDue.add(watch);
    }

    private static Key key(JobId job) {
        return Key.of(job.toString());
    }
}
