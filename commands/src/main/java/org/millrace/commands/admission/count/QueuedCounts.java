package org.millrace.commands.admission.count;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.millrace.model.attribute.EntityLimits;
import org.millrace.model.attribute.EntityLimits.Scope;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.admission.AdmissionRow.Counted;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.admission.Tally.Count;
import org.millrace.schemas.admission.Tally.Holder;

/**
 * The cluster's unfinished jobs, counted. The store has a row for each holder; the sums that limits speak of are on
 * the heap, so a check costs the same however many users there are.
 */
public final class QueuedCounts {
    private final Table<Counted> rows;
    private final Map<Bucket, RunningSums> sums = new HashMap<>();

    /**
     * The jobs that one limit counts together.
     *
     * @param queue empty for the whole cluster
     */
    record Bucket(String queue, Scope scope, String name) {
        static Bucket of(String queue, Scope scope, Holder holder) {
            return new Bucket(queue, scope, holder.nameIn(scope));
        }

        boolean holds(Holder holder) {
            return equals(of(queue.isEmpty() ? "" : holder.queue(), scope, holder));
        }
    }

    record Sums(Count all, Count waiting) {
        static final Sums ZERO = new Sums(Count.ZERO, Count.ZERO);

        static Sums of(Tally tally) {
            return new Sums(tally.all(), tally.waiting());
        }
    }

    private record RunningSums(RunningCount all, RunningCount waiting) {}

    public QueuedCounts(Store store) {
        rows = new Table<>(store, "counted", Counted.class);
        rows.all().forEach(row -> addToSums(row.tally()));
    }

    public Count inCluster() {
        return inQueue("");
    }

    public Count inQueue(String queue) {
        return in(new Bucket(queue, Scope.OVERALL, EntityLimits.ALL)).all();
    }

    Sums in(Bucket bucket) {
        RunningSums running = sums.get(bucket);
        return running == null
                ? Sums.ZERO
                : new Sums(running.all().count(), running.waiting().count());
    }

    /** For appliers only. */
    public void add(Tally difference) {
        Holder holder = difference.holder();
        Key key = Key.of(holder.queue()).and(holder.user()).and(holder.group()).and(holder.project());
        Tally total = rows.get(key).map(row -> row.tally().plus(difference)).orElse(difference);
        if (total.isZero()) {
            rows.remove(key);
        } else {
            rows.put(key, new Counted(total));
        }
        addToSums(difference);
    }

    private void addToSums(Tally difference) {
        for (String queue : List.of("", difference.holder().queue())) {
            for (Scope scope : Scope.values()) {
                Bucket bucket = Bucket.of(queue, scope, difference.holder());
                RunningSums running =
                        sums.computeIfAbsent(bucket, first -> new RunningSums(new RunningCount(), new RunningCount()));
                running.all().add(difference.all());
                running.waiting().add(difference.waiting());
                if (running.all().isZero() && running.waiting().isZero()) {
                    sums.remove(bucket);
                }
            }
        }
    }
}
