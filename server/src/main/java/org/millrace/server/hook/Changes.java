package org.millrace.server.hook;

import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What hooks did to one object, with parts named like {@code Resource_List.mem} and {@code Variable_List.HOME}.
 *
 * @param values nothing for one that is unset
 */
record Changes(SortedMap<String, Optional<String>> values) {
    static final String RESOURCE = "Resource_List.";
    static final String VARIABLE = "Variable_List.";
    static final Changes NONE = new Changes(new TreeMap<>());

    /** Only a variable can be set and empty. */
    static Changes of(@Nullable Map<String, @Nullable String> written) {
        SortedMap<String, Optional<String>> values = new TreeMap<>();
        if (written != null) {
            written.forEach((name, value) -> values.put(
                    name, Optional.ofNullable(value).filter(text -> !text.isEmpty() || name.startsWith(VARIABLE))));
        }
        return new Changes(values);
    }

    boolean isEmpty() {
        return values.isEmpty();
    }

    Changes then(Changes later) {
        SortedMap<String, Optional<String>> all = new TreeMap<>(values);
        all.putAll(later.values);
        return new Changes(all);
    }

    /** Those to the parts of one attribute, by part. */
    Changes under(String prefix) {
        SortedMap<String, Optional<String>> parts = new TreeMap<>();
        values.forEach((name, value) -> {
            if (name.startsWith(prefix)) {
                parts.put(name.substring(prefix.length()), value);
            }
        });
        return new Changes(parts);
    }

    Changes without(String prefix) {
        SortedMap<String, Optional<String>> rest = new TreeMap<>(values);
        rest.keySet().removeIf(name -> name.startsWith(prefix));
        return new Changes(rest);
    }

    SortedMap<String, String> appliedTo(Map<String, String> before) {
        SortedMap<String, String> after = new TreeMap<>(before);
        values.forEach((name, value) -> after.compute(name, (same, old) -> value.orElse(null)));
        return after;
    }

    /** As commands have them, where an empty value unsets. */
    SortedMap<String, String> asTexts() {
        SortedMap<String, String> texts = new TreeMap<>();
        values.forEach((name, value) -> texts.put(name, value.orElse("")));
        return texts;
    }
}
