package org.millrace.tools.pbs.submit;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.error.PbsError;
import org.millrace.tools.pbs.Syntax.Option;

/**
 * The {@code -l} options of one command line or script, as {@code --OR} and {@code --ALL} divide them.
 *
 * @param <V> what is kept of each resource
 */
public final class Groups<V> {
    public static final Option OR =
            Option.flag("OR", "the -l options that follow are another request, tried if the earlier cannot start");
    public static final Option ALL =
            Option.flag("ALL", "the -l options that follow go to every alternative that does not set them");

    private final List<Map<String, V>> groups = new ArrayList<>(List.of(new LinkedHashMap<>()));
    private @Nullable Map<String, V> common;

    /** Takes note of {@code --OR} or {@code --ALL}, and ignores any other option. */
    public void divideAt(String option) {
        if (option.equals(ALL.name()) && common == null) {
            common = new LinkedHashMap<>();
        } else if (option.equals(OR.name())) {
            if (common != null) {
                throw PbsError.BAD_VALUE.about("Resource_List").advising("--ALL comes last, after every --OR");
            }
            groups.add(new LinkedHashMap<>());
        }
    }

    /** The group that a {@code -l} now goes to. */
    public Map<String, V> current() {
        return common == null ? groups.get(groups.size() - 1) : common;
    }

    public boolean hasSeveral() {
        return groups.size() > 1;
    }

    /** Those between the {@code --OR}s; none if there was no {@code --OR}. */
    public List<Map<String, V>> alternatives() {
        requireNoneEmpty();
        return hasSeveral() ? groups : List.of();
    }

    /** What holds for all of them, or the only group. */
    public Map<String, V> shared(Function<V, String> text) {
        requireNoneEmpty();
        Map<String, V> all = new LinkedHashMap<>(common == null ? Map.of() : common);
        if (!hasSeveral()) {
            Set<String> kept = ResourceLists.filled(texts(groups.get(0), text), texts(all, text))
                    .keySet();
            all.keySet().retainAll(kept);
            all.putAll(groups.get(0));
        }
        return all;
    }

    static <V> SortedMap<String, String> texts(Map<String, V> group, Function<V, String> text) {
        SortedMap<String, String> texts = new TreeMap<>();
        group.forEach((name, value) -> texts.put(name, text.apply(value)));
        return texts;
    }

    private void requireNoneEmpty() {
        boolean divided = hasSeveral() || common != null;
        if (divided && (current().isEmpty() || groups.stream().anyMatch(Map::isEmpty))) {
            throw Alternatives.emptyGroup();
        }
    }
}
