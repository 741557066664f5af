package org.millrace.model.config;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Configuration objects for tests. */
public final class Written {
    private Written() {}

    /** @param line a name, then {@code ATTRIBUTE=VALUE} words */
    public static ConfigObject object(ObjectKind kind, String line) {
        List<String> words = List.of(line.split(" "));
        SortedMap<String, String> attributes = new TreeMap<>();
        words.stream().skip(1).map(word -> word.split("=", 2)).forEach(pair -> attributes.put(pair[0], pair[1]));
        return new ConfigObject(kind, words.get(0), 0, attributes);
    }
}
