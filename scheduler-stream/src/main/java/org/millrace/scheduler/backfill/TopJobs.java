package org.millrace.scheduler.backfill;

import java.util.Collection;
import java.util.Collections;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.job.JobId;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.backfill.BackfillRow;
import org.millrace.schemas.backfill.TopJob;

/** The top jobs as the last pass left them. */
public final class TopJobs {
    private final Table<BackfillRow.Estimate> rows;
    private final SortedMap<JobId, TopJob> byJob = new TreeMap<>();

    public TopJobs(Store store) {
        rows = new Table<>(store, "top-job", BackfillRow.Estimate.class);
        rows.all().forEach(row -> byJob.put(row.top().job(), row.top()));
    }

    public Collection<TopJob> all() {
        return Collections.unmodifiableCollection(byJob.values());
    }

    /** Empty also if the job has changed since its estimate was made. */
    public Optional<TopJob> of(JobId job, long version) {
        return Optional.ofNullable(byJob.get(job)).filter(top -> top.version() == version);
    }

    public void put(TopJob top) {
        byJob.put(top.job(), top);
        rows.put(Key.of(top.job().number()), new BackfillRow.Estimate(top));
    }

    public void remove(JobId job) {
        byJob.remove(job);
        rows.remove(Key.of(job.number()));
    }
}
