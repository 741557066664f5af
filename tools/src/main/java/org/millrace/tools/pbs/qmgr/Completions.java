package org.millrace.tools.pbs.qmgr;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.millrace.ifl.Ifl;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.ResourceCatalog;

/** The words that could stand where the last word of an unfinished line does. */
final class Completions {
    private final Targets targets;

    Completions(Ifl pbs) {
        this.targets = new Targets(pbs);
    }

    List<String> of(String line) {
        List<String> words =
                List.of(line.substring(line.lastIndexOf(';') + 1).stripLeading().split("\\s+", -1));
        String last = words.get(words.size() - 1);
        String earlierItems = last.substring(0, last.lastIndexOf(',') + 1);
        try {
            return candidates(words.subList(0, words.size() - 1), last.substring(earlierItems.length()))
                    .map(candidate -> earlierItems + candidate)
                    .filter(candidate -> candidate.regionMatches(true, 0, last, 0, last.length()))
                    .toList();
        } catch (PbsException unavailable) {
            return List.of();
        }
    }

    private Stream<String> candidates(List<String> before, String begun) {
        if (before.isEmpty()) {
            return Action.words().stream();
        }
        Action action = Action.abbreviatedBy(before.get(0)).orElse(Action.QUIT);
        if (before.size() == 1) {
            return switch (action) {
                case HELP -> QmgrHelp.topics().stream();
                case IMPORT, EXPORT -> Stream.of(Kind.HOOK.word());
                case QUIT -> Stream.empty();
                default -> Kind.words().stream();
            };
        }
        return Kind.abbreviatedBy(before.get(1)).stream().flatMap(kind -> operands(action, kind, before, begun));
    }

    private Stream<String> operands(Action action, Kind kind, List<String> before, String begun) {
        if (before.size() == 2 && kind != Kind.SERVER) {
            return action == Action.CREATE ? Stream.empty() : targets.all(kind).stream();
        }
        return switch (action) {
            case IMPORT, EXPORT ->
                switch (before.size()) {
                    case 3 -> HookContent.contentTypes().stream();
                    case 4 -> Stream.of("default", "base64");
                    default -> Stream.empty();
                };
            case LIST, PRINT -> attributes(kind, row -> true, begun);
            case CREATE, SET, UNSET ->
                before.get(before.size() - 1).endsWith("=")
                        ? Stream.empty()
                        : attributes(kind, row -> !row.isReadOnly(), begun);
            case DELETE, ACTIVE, HELP, QUIT -> Stream.empty();
        };
    }

    private Stream<String> attributes(Kind kind, Predicate<AttributeDef> usable, String begun) {
        if (!begun.contains(".")) {
            return kind.table().all().stream()
                    .filter(usable)
                    .map(row -> row.name() + (row.holdsResources() ? "." : ""));
        }
        return kind.table().find(begun).filter(AttributeDef::holdsResources).stream()
                .flatMap(row -> Stream.concat(
                                ResourceCatalog.BUILT_IN.names().stream(), targets.all(Kind.RESOURCE).stream())
                        .map(resource -> row.name() + "." + resource));
    }
}
