package org.millrace.commands.admission.policy;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;

/** Keeps windows that include or exclude others free of cycles, and few enough to work out at once. */
public final class WindowNesting {
    private static final List<String> LISTS = List.of("include", "exclude");
    private static final int MOST_MENTIONS = 2000;

    private WindowNesting() {}

    /** The configuration has no cycle yet, so any new one passes through this window. */
    public static void requireSound(ConfigObject window, Config config) {
        Set<String> visited = new HashSet<>();
        for (String list : LISTS) {
            int position = 1;
            for (String name : window.list(list)) {
                Optional<String> cycle = pathTo(window.name(), name, config, visited);
                if (cycle.isPresent()) {
                    throw PbsError.BAD_VALUE
                            .about(list)
                            .advising(list + " is wrong at character " + position + ": it makes the cycle "
                                    + window.name() + " -> " + cycle.get());
                }
                position += name.length() + 1;
            }
        }
        long mentions = Stream.concat(
                        Stream.of(window),
                        config.all(ObjectKind.TIME_WINDOW).stream()
                                .filter(other -> !other.name().equals(window.name())))
                .mapToLong(each -> named(each).size())
                .sum();
        if (mentions > MOST_MENTIONS) {
            throw PbsError.TOO_LARGE
                    .exception()
                    .advising("all windows together include and exclude at most " + MOST_MENTIONS);
        }
    }

    private static Optional<String> pathTo(String goal, String from, Config config, Set<String> visited) {
        if (from.equals(goal)) {
            return Optional.of(goal);
        }
        List<String> next = visited.add(from)
                ? config.find(ObjectKind.TIME_WINDOW, from)
                        .map(WindowNesting::named)
                        .orElse(List.of())
                : List.of();
        for (String name : next) {
            Optional<String> rest = pathTo(goal, name, config, visited);
            if (rest.isPresent()) {
                return Optional.of(from + " -> " + rest.get());
            }
        }
        return Optional.empty();
    }

    private static List<String> named(ConfigObject window) {
        return LISTS.stream().flatMap(list -> window.list(list).stream()).toList();
    }
}
