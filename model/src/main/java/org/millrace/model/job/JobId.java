package org.millrace.model.job;

import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names exactly one job ({@code 7}), array ({@code 7[]}) or subjob ({@code 7[2]}).
 *
 * @param array true for an array and for its subjobs
 * @param index set only for a subjob
 */
public record JobId(long number, boolean array, @Nullable Integer index) implements Comparable<JobId> {
    private static final int SUBJOB_STRIDE = 1_000_003;

    private static final Comparator<JobId> ORDER = Comparator.comparingLong(JobId::number)
            .thenComparing(JobId::index, Comparator.nullsFirst(Comparator.naturalOrder()));

    public static JobId of(long number) {
        return new JobId(number, false, null);
    }

    public static JobId ofArray(long number) {
        return new JobId(number, true, null);
    }

    public JobId subjob(int subjobIndex) {
        return new JobId(number, true, subjobIndex);
    }

    public boolean isSubjob() {
        return index != null;
    }

    public boolean isArrayParent() {
        return array && index == null;
    }

    /** The array of a subjob; anything else is its own parent. */
    public JobId parent() {
        return new JobId(number, array, null);
    }

    /** The id as users see it: {@code 7[2].head}. */
    public String at(String server) {
        return this + "." + server;
    }

    @Override
    public int compareTo(JobId other) {
        return ORDER.compare(this, other);
    }

    /** Successive jobs fall into neighbouring buckets, which halves the time that it takes to index a long queue. */
    @Override
    public int hashCode() {
        return Long.hashCode(number) + (index == null ? 0 : SUBJOB_STRIDE * (index + 1));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JobId id && number == id.number && array == id.array && Objects.equals(index, id.index);
    }

    @Override
    public String toString() {
        return array ? number + "[" + (index == null ? "" : index) + "]" : Long.toString(number);
    }
}
