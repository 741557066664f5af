package org.millrace.scheduler.backlog;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.scheduler.ClassKey;
import org.millrace.schemas.scheduler.SchedulerRow.ClassNote;
import org.millrace.schemas.scheduler.Turn;
import org.millrace.schemas.scheduler.WaitReason;

/** Waiting requests that start or wait alike, in rank order. Only the first is ever tried. */
public final class RequestClass {
    private final ClassKey key;
    private final NavigableSet<Turn> members = new TreeSet<>(Turn.BY_RANK);
    private final boolean needsCpus;
    private int firstRequestCount;
    private @Nullable ClassNote note;

    RequestClass(ClassKey key) {
        this.key = key;
        this.needsCpus = key.chunks().stream()
                .anyMatch(chunk ->
                        chunk.value("ncpus").filter(cpus -> !cpus.equals("0")).isPresent());
    }

    public Turn head() {
        return members.first();
    }

    /** Those of its members that are their job's first request, in order. */
    public List<Turn> firstRequests() {
        List<Turn> firsts = new ArrayList<>(members);
        firsts.removeIf(turn -> turn.request() > 0);
        return firsts;
    }

    public int firstRequestCount() {
        return firstRequestCount;
    }

    /** The first of {@link #firstRequests}, which must not be empty. */
    public Turn foremostFirstRequest() {
        return members.stream().filter(turn -> turn.request() == 0).findFirst().orElseThrow();
    }

    /** That turn if it still waits, else the next. */
    public Optional<Turn> memberFrom(Turn turn) {
        return Optional.ofNullable(members.ceiling(turn));
    }

    public Optional<Turn> memberAfter(Turn turn) {
        return Optional.ofNullable(members.higher(turn));
    }

    /** Its requests are not eligible yet, so they neither start nor hold anything back. */
    public boolean isDeferred() {
        return key.deferred();
    }

    public Optional<WaitReason> reason() {
        return note().map(ClassNote::reason);
    }

    /** Why admission refused a grant, for as long as that stands. */
    public Optional<WaitReason> denial() {
        return note().map(ClassNote::denial);
    }

    ClassKey key() {
        return key;
    }

    NavigableSet<Turn> members() {
        return members;
    }

    void add(Turn turn) {
        if (members.add(turn) && turn.request() == 0) {
            firstRequestCount++;
        }
    }

    void fill(SortedSet<Turn> turns) {
        members.addAll(turns);
        turns.forEach(turn -> firstRequestCount += turn.request() == 0 ? 1 : 0);
    }

    void remove(Turn turn) {
        if (members.remove(turn) && turn.request() == 0) {
            firstRequestCount--;
        }
    }

    Optional<ClassNote> note() {
        return Optional.ofNullable(note);
    }

    void setNote(ClassNote latest) {
        note = latest;
    }

    boolean needsCpus() {
        return needsCpus;
    }
}
