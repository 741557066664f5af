package org.millrace.commands.admission.job;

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

    public long nextNumber() {
        return counters().nextJobNumber();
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
        row.put(Key.ALL, new Counters(nextNumber(), rank + 1));
    }

    /** For appliers only. */
    public void useNumber(long number) {
        row.put(Key.ALL, new Counters(number + 1, nextRank()));
    }

    private Counters counters() {
        return row.get(Key.ALL).orElse(new Counters(0, 0));
    }
}
