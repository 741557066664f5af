package org.millrace.scheduler.calendar;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.backfill.BackfillRow;

/** When the scheduler must next look at its time windows. */
public final class WindowWatch {
    private final Table<BackfillRow.WindowChange> row;
    private @Nullable Instant due;

    public WindowWatch(Store store) {
        row = new Table<>(store, "window-change", BackfillRow.WindowChange.class);
        due = row.get(Key.ALL).map(BackfillRow.WindowChange::due).orElse(null);
    }

    public Optional<Instant> due() {
        return Optional.ofNullable(due);
    }

    public void set(@Nullable Instant next) {
        due = next;
        if (next == null) {
            row.remove(Key.ALL);
        } else {
            row.put(Key.ALL, new BackfillRow.WindowChange(next));
        }
    }
}
