package org.millrace.scheduler.dynamic;

import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.resource.ResourceDef;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.supply.Levels;
import org.millrace.schemas.dynamic.DynamicRow;

/** What the scripts of {@code server_dyn_res} last printed, and what jobs have taken since. */
public final class Readings {
    private final Table<DynamicRow.LastReading> row;
    private final Ledger ledger;
    private DynamicRow.LastReading last;

    public Readings(Store store, Ledger ledger) {
        this.ledger = ledger;
        row = new Table<>(store, "reading", DynamicRow.LastReading.class);
        last = row.get(Key.ALL).orElseGet(() -> new DynamicRow.LastReading(new TreeMap<>(), 0));
    }

    public void put(SortedMap<String, String> values, long nextAllocation) {
        last = new DynamicRow.LastReading(values, nextAllocation);
        row.put(Key.ALL, last);
    }

    /** Whether recording these values would change nothing. */
    public boolean alreadySay(SortedMap<String, String> values) {
        return last.values().equals(values) && values.keySet().stream().allMatch(resource -> takenSince(resource) == 0);
    }

    /** Empty if the script has not run, has failed, or printed a value of another type. */
    Optional<String> value(ResourceDef resource) {
        return Optional.ofNullable(last.values().get(resource.name())).flatMap(resource.type()::canonical);
    }

    long takenSince(String resource) {
        return ledger.entriesFrom(last.nextAllocation()).stream()
                .mapToLong(entry -> entry.holding().amounts().getOrDefault(resource, 0L))
                .reduce(0, Levels::sum);
    }
}
