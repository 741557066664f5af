package org.millrace.projections.job;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Each item of each group in turn. A stream's {@code flatMap} would hold a whole group, which may be a million. */
final class Walk<G, T> implements Iterator<T> {
    private final Iterator<G> groups;
    private final Function<G, Iterator<T>> itemsOf;
    private Iterator<T> items = Collections.emptyIterator();

    private Walk(Iterator<G> groups, Function<G, Iterator<T>> itemsOf) {
        this.groups = groups;
        this.itemsOf = itemsOf;
    }

    static <G, T> Iterator<T> through(Iterator<G> groups, Function<G, Iterator<T>> itemsOf) {
        return new Walk<>(groups, itemsOf);
    }

    static <T> Stream<T> stream(Iterator<T> items) {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(items, Spliterator.ORDERED), false);
    }

    /** Takes so many, or all that are left. */
    static <T> List<T> next(Iterator<T> items, int count) {
        List<T> taken = new ArrayList<>();
        while (taken.size() < count && items.hasNext()) {
            taken.add(items.next());
        }
        return taken;
    }

    @Override
    public boolean hasNext() {
        while (!items.hasNext() && groups.hasNext()) {
            items = itemsOf.apply(groups.next());
        }
        return items.hasNext();
    }

    @Override
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return items.next();
    }
}
