package org.millrace.scheduler.fairshare;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.fairshare.FairshareEvent;
import org.millrace.schemas.fairshare.FairshareRow;
import org.millrace.schemas.fairshare.UsageMeter;

/** The fairshare usage of one partition's entities. */
public final class UsageBook {
    private final Table<FairshareRow.EntityUsage> rows;
    private final Table<FairshareRow.CurrentMeter> meterRow;
    private final SortedMap<String, Double> usage = new TreeMap<>();
    private @Nullable UsageMeter meter;
    private long version;

    public UsageBook(Store store) {
        rows = new Table<>(store, "usage", FairshareRow.EntityUsage.class);
        meterRow = new Table<>(store, "usage-meter", FairshareRow.CurrentMeter.class);
        rows.all().forEach(row -> usage.put(row.entity(), row.usage()));
        meter = meterRow.get(Key.ALL).map(FairshareRow.CurrentMeter::meter).orElse(null);
    }

    public SortedMap<String, Double> byEntity() {
        return Collections.unmodifiableSortedMap(usage);
    }

    public Optional<UsageMeter> meter() {
        return Optional.ofNullable(meter);
    }

    /** Changes whenever some usage does. */
    long version() {
        return version;
    }

    public void charge(List<FairshareEvent.Charge> charges) {
        charges.forEach(charge -> set(charge.entity(), usage.getOrDefault(charge.entity(), 0.0) + charge.amount()));
    }

    public void decay(double factor) {
        new TreeMap<>(usage).forEach((entity, used) -> set(entity, used * factor));
    }

    public void set(String entity, double used) {
        double finite = Math.min(used, Double.MAX_VALUE);
        version++;
        usage.put(entity, finite);
        rows.put(Key.of(entity), new FairshareRow.EntityUsage(entity, finite));
    }

    public void forget(String entity) {
        version++;
        usage.remove(entity);
        rows.remove(Key.of(entity));
    }

    public void setMeter(@Nullable UsageMeter latest) {
        meter = latest;
        if (latest == null) {
            meterRow.remove(Key.ALL);
        } else {
            meterRow.put(Key.ALL, new FairshareRow.CurrentMeter(latest));
        }
    }
}
