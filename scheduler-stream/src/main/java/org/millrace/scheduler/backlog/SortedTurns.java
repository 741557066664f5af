package org.millrace.scheduler.backlog;

import java.util.AbstractSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.SortedSet;
import org.millrace.schemas.scheduler.Turn;

/** A list in rank order, seen as a set. From such a set a {@code TreeSet} is built without one comparison. */
@SuppressWarnings("JdkObsolete") // A SortedSet is all that TreeSet asks for.
final class SortedTurns extends AbstractSet<Turn> implements SortedSet<Turn> {
    private final List<Turn> turns;

    private SortedTurns(List<Turn> turns) {
        this.turns = turns;
    }

    /** Sorts the list, which has no turn twice. */
    static SortedTurns of(List<Turn> turns) {
        turns.sort(Turn.BY_RANK);
        return new SortedTurns(Collections.unmodifiableList(turns));
    }

    @Override
    public Comparator<Turn> comparator() {
        return Turn.BY_RANK;
    }

    @Override
    public Iterator<Turn> iterator() {
        return turns.iterator();
    }

    @Override
    public int size() {
        return turns.size();
    }

    @Override
    public Turn first() {
        return turns.get(0);
    }

    @Override
    public Turn last() {
        return turns.get(size() - 1);
    }

    @Override
    public SortedSet<Turn> subSet(Turn from, Turn to) {
        return tailSet(from).headSet(to);
    }

    @Override
    public SortedSet<Turn> headSet(Turn to) {
        return new SortedTurns(turns.subList(0, countBefore(to)));
    }

    @Override
    public SortedSet<Turn> tailSet(Turn from) {
        return new SortedTurns(turns.subList(countBefore(from), size()));
    }

    private int countBefore(Turn turn) {
        int found = Collections.binarySearch(turns, turn, Turn.BY_RANK);
        return found < 0 ? -found - 1 : found;
    }
}
