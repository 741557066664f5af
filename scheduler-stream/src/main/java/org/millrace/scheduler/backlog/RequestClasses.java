package org.millrace.scheduler.backlog;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.scheduler.ClassKey;
import org.millrace.schemas.scheduler.SchedulerRow.ClassNote;
import org.millrace.schemas.scheduler.SchedulerRow.NextNumber;
import org.millrace.schemas.scheduler.Turn;
import org.millrace.schemas.scheduler.WaitReason;

/** The classes that have waiting requests, in the order of their first ones, and what is known of why they wait. */
public final class RequestClasses {
    private final Table<ClassNote> notes;
    private final Table<NextNumber> nextNote;
    private final Map<ClassKey, RequestClass> byKey = new HashMap<>();
    private final NavigableMap<Turn, RequestClass> byHead = new TreeMap<>();
    private int needingNoCpus;

    RequestClasses(Store store) {
        notes = new Table<>(store, "class", ClassNote.class);
        nextNote = new Table<>(store, "next-class", NextNumber.class);
    }

    public int size() {
        return byKey.size();
    }

    /** If so, a cluster with no free CPU can start nothing. */
    public boolean allNeedCpus() {
        return needingNoCpus == 0;
    }

    /** The first class of each queue. */
    public List<RequestClass> firstOfEachQueue() {
        List<RequestClass> firsts = new ArrayList<>();
        Map.Entry<Turn, RequestClass> entry = byHead.firstEntry();
        while (entry != null) {
            firsts.add(entry.getValue());
            Turn first = entry.getKey();
            entry = byHead.higherEntry(
                    new Turn(first.queue(), Long.MAX_VALUE, JobId.of(Long.MAX_VALUE), Integer.MAX_VALUE));
        }
        return firsts;
    }

    public Optional<RequestClass> nextInQueue(Turn after) {
        return Optional.ofNullable(byHead.higherEntry(after))
                .filter(entry -> entry.getKey().queue().equals(after.queue()))
                .map(Map.Entry::getValue);
    }

    /** Some classes, queue by queue, from the start or from behind a turn. */
    public List<RequestClass> page(@Nullable Turn after, int limit) {
        List<RequestClass> page = new ArrayList<>();
        Iterator<RequestClass> rest =
                (after == null ? byHead : byHead.tailMap(after, false)).values().iterator();
        while (page.size() < limit && rest.hasNext()) {
            page.add(rest.next());
        }
        return page;
    }

    public boolean anyDenied() {
        return byHead.values().stream().anyMatch(waiting -> waiting.denial().isPresent());
    }

    public void explain(RequestClass waiting, WaitReason reason) {
        write(waiting, reason, waiting.denial().orElse(null));
    }

    public void deny(RequestClass waiting, WaitReason reason) {
        write(waiting, reason, reason);
    }

    public void liftDenials() {
        for (RequestClass waiting : byHead.values()) {
            if (waiting.denial().isPresent()) {
                write(waiting, waiting.reason().orElseThrow(), null);
            }
        }
    }

    /** One that is new must be given a member before anything else is asked. */
    RequestClass of(ClassKey key) {
        return byKey.computeIfAbsent(key, RequestClass::new);
    }

    RequestClass join(ClassKey key, Turn turn) {
        RequestClass joined = of(key);
        if (joined.members().isEmpty()) {
            enlist(joined, turn);
        } else if (turn.compareTo(joined.head()) < 0) {
            byHead.remove(joined.head());
            byHead.put(turn, joined);
        }
        joined.add(turn);
        return joined;
    }

    /** For a class that has no member yet. */
    void fill(RequestClass empty, SortedSet<Turn> turns) {
        enlist(empty, turns.first());
        empty.fill(turns);
    }

    private void enlist(RequestClass fresh, Turn head) {
        needingNoCpus += fresh.needsCpus() ? 0 : 1;
        byHead.put(head, fresh);
    }

    void leave(RequestClass left, Turn turn) {
        left.remove(turn);
        byHead.remove(turn);
        if (left.members().isEmpty()) {
            byKey.remove(left.key());
            needingNoCpus -= left.needsCpus() ? 0 : 1;
            left.note().ifPresent(note -> notes.remove(Key.of(note.number())));
        } else {
            byHead.put(left.head(), left);
        }
    }

    /** To be called once every stored request has joined its class. */
    void readNotes() {
        notes.all().forEach(note -> requireNonNull(byKey.get(note.key())).setNote(note));
    }

    private void write(RequestClass waiting, WaitReason reason, @Nullable WaitReason denial) {
        long number = waiting.note().map(ClassNote::number).orElseGet(this::takeNumber);
        ClassNote note = new ClassNote(number, waiting.key(), reason, denial);
        notes.put(Key.of(number), note);
        waiting.setNote(note);
    }

    private long takeNumber() {
        long number = nextNote.get(Key.ALL).map(NextNumber::value).orElse(0L);
        nextNote.put(Key.ALL, new NextNumber(number + 1));
        return number;
    }
}
