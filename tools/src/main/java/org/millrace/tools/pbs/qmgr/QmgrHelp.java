package org.millrace.tools.pbs.qmgr;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.error.Spelling;

/** What {@code help} says. */
final class QmgrHelp {
    private static final String RULES = """

            KIND is one of %s. Directives and kinds may be shortened: p s is print server.
            @default in place of names means every object of the kind; no names means the active ones.
            ; separates directives, # starts a comment, and \\ at the end of a line continues it.
            Put quotes around a value with blanks. What print writes can be given to qmgr again.
            help DIRECTIVE gives an example, and help KIND lists attributes.
            """;

    private QmgrHelp() {}

    static String about(String topic) {
        if (topic.isEmpty()) {
            return Arrays.stream(Action.values())
                            .map(action -> action.form() + "\n")
                            .collect(Collectors.joining())
                    + RULES.formatted(String.join(", ", Kind.words()));
        }
        return Action.abbreviatedBy(topic)
                .map(action -> action.form() + "\nExample: " + action.example + "\n")
                .or(() -> Kind.abbreviatedBy(topic).map(QmgrHelp::attributes))
                .orElseThrow(
                        () -> new BadDirective("No help available on: " + topic, Spelling.suggestion(topic, topics())));
    }

    static List<String> topics() {
        return Stream.concat(Action.words().stream(), Kind.words().stream()).toList();
    }

    private static String attributes(Kind kind) {
        StringBuilder text = new StringBuilder(kind.title() + " attributes:\n");
        for (AttributeDef row : kind.table().all()) {
            String name = row.name() + (row.holdsResources() ? ".RESOURCE" : "");
            String doc = row.doc().replace("`", "") + (row.isReadOnly() ? " Read-only." : "");
            text.append(String.format("    %-36s %s\n", name, doc));
        }
        return text.toString();
    }
}
