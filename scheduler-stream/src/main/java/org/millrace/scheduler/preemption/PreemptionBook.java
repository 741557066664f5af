package org.millrace.scheduler.preemption;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.millrace.model.preemption.Method;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.suspension.PreemptionEvent;
import org.millrace.schemas.suspension.PreemptionRow.Displaced;
import org.millrace.schemas.suspension.PreemptionRow.Outcome;
import org.millrace.schemas.suspension.PreemptionRow.Preemptor;
import org.millrace.schemas.suspension.PreemptionRow.Spared;
import org.millrace.schemas.suspension.Victim;

/** The preemptions that wait for their victims' shards, and the runs that are left alone for a while. */
public final class PreemptionBook {
    private final Table<Preemptor> preemptorRows;
    private final Table<Displaced> victimRows;
    private final Table<Spared> sparedRows;
    private final SortedMap<Long, Open> open = new TreeMap<>();
    private final SortedMap<Long, Instant> spared = new TreeMap<>();

    /** The victims that have not answered, by allocation. One may be making way for several jobs. */
    private final Map<Long, List<Displaced>> awaited = new HashMap<>();

    private static final class Open {
        final Preemptor preemptor;
        final SortedMap<Long, Displaced> victims = new TreeMap<>();
        int unanswered;

        Open(Preemptor preemptor) {
            this.preemptor = preemptor;
        }
    }

    public PreemptionBook(Store store) {
        preemptorRows = new Table<>(store, "preemptor", Preemptor.class);
        victimRows = new Table<>(store, "victim", Displaced.class);
        sparedRows = new Table<>(store, "spared", Spared.class);
        preemptorRows.all().forEach(row -> open.put(row.allocation(), new Open(row)));
        victimRows.all().forEach(this::index);
        sparedRows.all().forEach(row -> spared.put(row.allocation(), row.until()));
    }

    /** Oldest first. */
    public List<Preemptor> preemptors() {
        return open.isEmpty()
                ? List.of()
                : open.values().stream().map(each -> each.preemptor).toList();
    }

    public boolean isAnswered(Preemptor preemptor) {
        return openOf(preemptor.allocation()).unanswered == 0;
    }

    public List<Victim> victims(Preemptor preemptor, Predicate<Outcome> outcomes) {
        return openOf(preemptor.allocation()).victims.values().stream()
                .filter(row -> outcomes.test(row.outcome()))
                .map(Displaced::victim)
                .toList();
    }

    public boolean awaitsAny() {
        return !awaited.isEmpty();
    }

    /** How a run is being preempted, if it is. */
    public Optional<Method> underWay(long allocation) {
        return Optional.ofNullable(awaited.get(allocation))
                .map(rows -> rows.get(0).victim().method());
    }

    public boolean isSpared(long allocation) {
        return spared.containsKey(allocation);
    }

    public List<Long> sparedUntil(Instant time) {
        return spared.entrySet().stream()
                .filter(each -> !each.getValue().isAfter(time))
                .map(Map.Entry::getKey)
                .toList();
    }

    public Optional<Instant> nextDue() {
        if (open.isEmpty() && spared.isEmpty()) {
            return Optional.empty();
        }
        return Stream.concat(preemptors().stream().map(Preemptor::due), spared.values().stream())
                .min(Comparator.naturalOrder());
    }

    public void begin(PreemptionEvent.PreemptionBegan began) {
        Preemptor preemptor = new Preemptor(began.job(), began.allocation(), began.due());
        preemptorRows.put(Key.of(preemptor.allocation()), preemptor);
        open.put(preemptor.allocation(), new Open(preemptor));
        began.victims().forEach(victim -> put(new Displaced(preemptor.allocation(), victim, Outcome.AWAITED)));
    }

    public void answer(long allocation, boolean preempted) {
        for (Displaced row : Objects.requireNonNullElse(awaited.remove(allocation), List.<Displaced>of())) {
            openOf(row.preemptor()).unanswered--;
            put(new Displaced(row.preemptor(), row.victim(), preempted ? Outcome.PREEMPTED : Outcome.FAILED));
        }
    }

    /** All its victims have answered. */
    public void end(long preemptor) {
        openOf(preemptor)
                .victims
                .keySet()
                .forEach(victim -> victimRows.remove(Key.of(preemptor).and(victim)));
        preemptorRows.remove(Key.of(preemptor));
        open.remove(preemptor);
    }

    public void spare(long allocation, Instant until) {
        sparedRows.put(Key.of(allocation), new Spared(allocation, until));
        spared.put(allocation, until);
    }

    public void stopSparing(long allocation) {
        sparedRows.remove(Key.of(allocation));
        spared.remove(allocation);
    }

    private void put(Displaced row) {
        victimRows.put(Key.of(row.preemptor()).and(row.victim().allocation()), row);
        index(row);
    }

    private void index(Displaced row) {
        Open preemption = openOf(row.preemptor());
        preemption.victims.put(row.victim().allocation(), row);
        if (row.outcome() == Outcome.AWAITED) {
            preemption.unanswered++;
            awaited.computeIfAbsent(row.victim().allocation(), first -> new ArrayList<>())
                    .add(row);
        }
    }

    private Open openOf(long preemptor) {
        return Objects.requireNonNull(open.get(preemptor));
    }
}
