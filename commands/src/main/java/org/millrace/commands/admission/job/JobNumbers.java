package org.millrace.commands.admission.job;

import org.millrace.model.config.Config;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.admission.AdmissionRow.Counters;

/** The next job number, and the next place in the order of jobs. Neither is ever given out twice. */
public final class JobNumbers {
    private final Table<Counters> row;

    public JobNumbers(Store store) {
        row = new Table<>(store, "counters", Counters.class);
    }

    public long nextNumber(Config config) {
        return Math.max(
                counters().nextJobNumber(),
                config.server().number("first_job_id").orElse(0L));
    }

    long nextRank() {
        return counters().nextRank();
    }

    /** For appliers only. */
    public void use(long number, long rank) {
        row.put(Key.ALL, new Counters(number + 1, rank + 1));
    }

    /** For appliers only. */
    public void useRank(long rank) {
        row.put(Key.ALL, new Counters(counters().nextJobNumber(), rank + 1));
    }

    /** For appliers only. */
    public void useNumber(long number) {
        row.put(Key.ALL, new Counters(number + 1, nextRank()));
    }

    private Counters counters() {
        return row.get(Key.ALL).orElse(new Counters(0, 0));
    }
}
