package org.millrace.scheduler.partition;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.Config;
import org.millrace.model.policy.Scheds;
import org.millrace.owner.Step;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.partition.CycleEvent;
import org.millrace.schemas.partition.CycleRow;

/** Keeps {@code job_accumulation_time} between the end of one cycle and the start of the next. */
public final class CycleGap {
    private final Table<CycleRow.Gap> row;
    private CycleRow.@Nullable Gap gap;

    /** The setting is looked up for every offer, so it is kept for as long as the configuration stays. */
    private Config readFrom = Config.EMPTY;

    private long seconds;

    public CycleGap(Store store) {
        row = new Table<>(store, "cycle-gap", CycleRow.Gap.class);
        gap = row.get(Key.ALL).orElse(null);
    }

    public boolean isKept(Step step) {
        return length(step) > 0;
    }

    /** When the cycle that has been called for may start. */
    public Optional<Instant> nextCycle() {
        return Optional.ofNullable(gap).map(CycleRow.Gap::nextCycle);
    }

    /** Whether a cycle may start or go on now. If not, one will when the gap is over. */
    public boolean admitsCycle(Step step) {
        if (gap == null) {
            return true;
        }
        Instant until = gap.since().plusSeconds(length(step));
        if (!isKept(step) || !until.isAfter(step.now())) {
            cutShort(step);
            return true;
        }
        if (!until.equals(gap.nextCycle())) {
            step.emit(new CycleEvent.CyclePostponed(until));
        }
        return false;
    }

    public void cycleEnded(Step step) {
        if (isKept(step)) {
            step.emit(new CycleEvent.GapBegan());
        }
    }

    public void cutShort(Step step) {
        if (gap != null) {
            step.emit(new CycleEvent.GapEnded());
        }
    }

    private long length(Step step) {
        if (!readFrom.equals(step.config())) {
            readFrom = step.config();
            seconds = Scheds.serving(readFrom, step.shard().partition())
                    .flatMap(sched -> sched.number("job_accumulation_time"))
                    .map(set -> Math.min(set, Integer.MAX_VALUE))
                    .orElse(0L);
        }
        return seconds;
    }

    /** For appliers only, as are the next two. */
    public void began(Instant at) {
        set(new CycleRow.Gap(at, null));
    }

    public void postponed(Instant until) {
        set(new CycleRow.Gap(requireNonNull(gap).since(), until));
    }

    public void ended() {
        set(null);
    }

    private void set(CycleRow.@Nullable Gap changed) {
        gap = changed;
        if (changed == null) {
            row.remove(Key.ALL);
        } else {
            row.put(Key.ALL, changed);
        }
    }
}
