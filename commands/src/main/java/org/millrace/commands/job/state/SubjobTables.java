package org.millrace.commands.job.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobId;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.job.Subjobs;

/**
 * The subjobs of unfinished arrays. One has a row only from its first start until it finishes. Those that have never
 * started are the ones from their array's cursor on, less a bitmap that is at most 123 small pages.
 */
public final class SubjobTables {
    private static final int PAGE_BITS = 8192;
    private static final int MOST_REMEMBERED = 256;

    private final Table<JobRow.Subjob> rows;
    private final Table<JobRow.TakenSubjobs> taken;
    private final Table<JobRow.Pointer> requeued;
    private final Table<JobRow.Pointer> byAllocation;

    /** Saves parsing a long list of indices for every subjob. Projections read it from several threads. */
    private final Map<String, Ordinals> parsed = new ConcurrentHashMap<>();

    SubjobTables(Store store) {
        rows = new Table<>(store, "subjob", JobRow.Subjob.class);
        taken = new Table<>(store, "taken", JobRow.TakenSubjobs.class);
        requeued = new Table<>(store, "requeued", JobRow.Pointer.class);
        byAllocation = new Table<>(store, "subjob-allocation", JobRow.Pointer.class);
    }

    /** Whether the array was submitted with any of these indices. */
    public boolean hasAny(Job array, IndexSet indices) {
        return !ordinals(array).among(indices).isEmpty();
    }

    /** The unfinished subjobs that have started at least once, by index. A negative {@code after} starts with the first. */
    public List<Job> expanded(Job array, int after, int limit) {
        Key under = Key.of(array.id().number());
        List<JobRow.Subjob> found = after < 0 ? rows.first(under, limit) : rows.after(under, under.and(after), limit);
        return found.stream().map(array::subjob).toList();
    }

    /** The subjobs in state Q: {@code array_indices_remaining}. */
    public IndexSet remaining(Job array) {
        Ordinals ordinals = ordinals(array);
        BitSet waiting = neverStarted(array, null);
        requeued(array, Integer.MAX_VALUE).forEach(id -> waiting.set(ordinals.below(index(id))));
        return ordinals.indicesOf(waiting);
    }

    /** The subjobs among these, or among all for null, that are waiting for their first start. */
    public IndexSet unstarted(Job array, @Nullable IndexSet among) {
        return ordinals(array).indicesOf(neverStarted(array, among));
    }

    /** The subjobs to start next: those that were requeued, then the rest in order. */
    public List<JobId> next(Job array, int limit) {
        boolean anyStarted = array.hasStarted();
        List<JobId> next = new ArrayList<>(anyStarted ? requeued(array, limit) : List.of());
        Subjobs counts = requireNonNull(array.subjobs());
        int ordinal = counts.next();
        while (next.size() < limit && ordinal < counts.total()) {
            int start = ordinal - ordinal % PAGE_BITS;
            int end = Math.min(counts.total(), start + PAGE_BITS);
            BitSet page = page(array, ordinal / PAGE_BITS);
            ordinal = start + page.nextClearBit(ordinal - start);
            while (next.size() < limit && ordinal < end) {
                next.add(array.id().subjob(ordinals(array).indexAt(ordinal)));
                ordinal = start + page.nextClearBit(ordinal + 1 - start);
            }
        }
        return next;
    }

    public Optional<JobId> holding(long array, String partition, long allocation) {
        return byAllocation.get(Key.of(array).and(partition).and(allocation)).map(JobRow.Pointer::job);
    }

    Optional<Job> find(Job array, int index) {
        Subjobs counts = array.subjobs();
        if (counts == null || !ordinals(array).contains(index)) {
            return Optional.empty();
        }
        Optional<JobRow.Subjob> row = rows.get(key(array.id().subjob(index)));
        if (row.isPresent()) {
            return row.map(array::subjob);
        }
        int ordinal = ordinalOf(array, index);
        boolean waiting =
                ordinal >= counts.next() && !page(array, ordinal / PAGE_BITS).get(ordinal % PAGE_BITS);
        return waiting ? Optional.of(array.subjob(index)) : Optional.empty();
    }

    int ordinalOf(Job array, int index) {
        return ordinals(array).below(index);
    }

    /** Stores a subjob that has started at least once. */
    void put(Job before, Job after) {
        rows.put(
                key(after.id()),
                new JobRow.Subjob(after.id(), after.progress(), after.times().modified()));
        if (before.run().isPresent() == after.run().isPresent()) {
            return;
        }
        unindex(before);
        JobRow.Pointer pointer = new JobRow.Pointer(after.id());
        after.run()
                .ifPresentOrElse(
                        run -> byAllocation.put(allocationKey(after, run), pointer),
                        () -> requeued.put(key(after.id()), pointer));
    }

    void remove(Job subjob) {
        rows.remove(key(subjob.id()));
        unindex(subjob);
    }

    /** Marks these subjobs, or all for null, as no longer waiting for their first start. */
    void take(Job array, @Nullable IndexSet among) {
        BitSet marks = ordinals(array).among(among);
        for (int at = marks.nextSetBit(0); at >= 0; at = marks.nextSetBit((at / PAGE_BITS + 1) * PAGE_BITS)) {
            int number = at / PAGE_BITS;
            BitSet page = page(array, number);
            page.or(marks.get(number * PAGE_BITS, (number + 1) * PAGE_BITS));
            taken.put(Key.of(array.id().number()).and(number), new JobRow.TakenSubjobs(number, page.toByteArray()));
        }
    }

    void forget(Job array) {
        taken.removeFirst(Key.of(array.id().number()), Integer.MAX_VALUE);
    }

    private void unindex(Job subjob) {
        if (subjob.run().isPresent()) {
            byAllocation.remove(allocationKey(subjob, subjob.run().get()));
        } else if (subjob.hasStarted()) {
            requeued.remove(key(subjob.id()));
        }
    }

    private BitSet neverStarted(Job array, @Nullable IndexSet among) {
        BitSet waiting = ordinals(array).among(among);
        waiting.clear(0, requireNonNull(array.subjobs()).next());
        for (JobRow.TakenSubjobs page : taken.first(Key.of(array.id().number()), Integer.MAX_VALUE)) {
            BitSet.valueOf(page.bits()).stream().forEach(bit -> waiting.clear(page.page() * PAGE_BITS + bit));
        }
        return waiting;
    }

    private List<JobId> requeued(Job array, int limit) {
        return requeued.first(Key.of(array.id().number()), limit).stream()
                .map(JobRow.Pointer::job)
                .toList();
    }

    private BitSet page(Job array, int number) {
        return taken.get(Key.of(array.id().number()).and(number))
                .map(page -> BitSet.valueOf(page.bits()))
                .orElseGet(BitSet::new);
    }

    private Ordinals ordinals(Job array) {
        if (parsed.size() > MOST_REMEMBERED) {
            parsed.clear();
        }
        return parsed.computeIfAbsent(
                array.spec().attribute(Job.INDICES).orElseThrow(), text -> new Ordinals(IndexSet.parse(text)));
    }

    private static Key key(JobId subjob) {
        return Key.of(subjob.number()).and(index(subjob));
    }

    private static Key allocationKey(Job subjob, Run run) {
        return Key.of(subjob.id().number())
                .and(run.allocation().partition())
                .and(run.allocation().id());
    }

    private static int index(JobId subjob) {
        return requireNonNull(subjob.index());
    }
}
