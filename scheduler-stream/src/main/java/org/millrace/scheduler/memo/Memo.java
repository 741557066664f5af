package org.millrace.scheduler.memo;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Remembers the latest results of a pure function, so that text is parsed once and not for every placement. */
public final class Memo<K, V> {
    private static final int ENTRIES = 8192;

    private final Function<K, V> function;
    private final Map<K, V> results = new LinkedHashMap<>(16, 0.75f, true);

    public Memo(Function<K, V> function) {
        this.function = function;
    }

    public V get(K key) {
        V result = results.get(key);
        if (result == null) {
            result = function.apply(key);
            results.put(key, result);
            if (results.size() > ENTRIES) {
                results.remove(results.keySet().iterator().next());
            }
        }
        return result;
    }
}
