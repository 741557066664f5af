package org.millrace.projections;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.pcollections.TreePMap;

/** A list in the order of its keys, seen as a map. From such a map a tree is built without a search for each key. */
@SuppressWarnings("JdkObsolete") // A SortedMap is all that TreePMap asks for.
public final class SortedEntries<K extends Comparable<K>, V> extends AbstractMap<K, V> implements SortedMap<K, V> {
    private final List<Entry<K, V>> entries;

    private SortedEntries(List<Entry<K, V>> entries) {
        this.entries = entries;
    }

    /** Sorts the list, which has no key twice. That is quickest if it is in order already. */
    public static <K extends Comparable<K>, V> TreePMap<K, V> toTree(List<Entry<K, V>> entries) {
        entries.sort(Map.Entry.comparingByKey());
        return TreePMap.fromSortedMap(new SortedEntries<>(entries));
    }

    @Override
    public Comparator<K> comparator() {
        return Comparator.naturalOrder();
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<K, V>> iterator() {
                return entries.iterator();
            }

            @Override
            public int size() {
                return entries.size();
            }
        };
    }

    @Override
    public K firstKey() {
        return entries.get(0).getKey();
    }

    @Override
    public K lastKey() {
        return entries.get(entries.size() - 1).getKey();
    }

    @Override
    public SortedMap<K, V> subMap(K from, K to) {
        return toTree(entries).subMap(from, to);
    }

    @Override
    public SortedMap<K, V> headMap(K to) {
        return toTree(entries).headMap(to);
    }

    @Override
    public SortedMap<K, V> tailMap(K from) {
        return toTree(entries).tailMap(from);
    }
}
