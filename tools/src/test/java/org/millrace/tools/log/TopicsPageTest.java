package org.millrace.tools.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.millrace.schemas.codec.Families;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.UserCommand;

/** Holds the manual's lists of commands and events true. With {@code -Dupdate} it rewrites them. */
class TopicsPageTest {
    private static final Path PAGE = Path.of("../docs/topics.md");

    @Test
    void thePageListsEveryCommandAndEvent() throws IOException {
        StringBuilder commands = new StringBuilder();
        StringBuilder events = new StringBuilder(rows("all", Families.members(List.of(CommonEvent.class)).stream()));
        for (OwnerKind kind : OwnerKind.values()) {
            commands.append(rows(
                    kind.label(),
                    Families.members(kind.commands()).stream().filter(UserCommand.class::isAssignableFrom)));
            events.append(rows(kind.label(), Families.members(kind.events()).stream()));
        }
        String current = withTable(withTable(Files.readString(PAGE), "Command", commands), "Event", events);
        if (System.getProperty("update") != null) {
            Files.writeString(PAGE, current);
        }

        assertThat(Files.readString(PAGE).equals(current))
                .as("docs/topics.md is current; run this test with -Dupdate to rewrite its lists")
                .isTrue();
    }

    private static String rows(String owner, Stream<Class<?>> types) {
        return types.map(type -> "| %s | `%s` | %s |\n".formatted(owner, type.getSimpleName(), members(type)))
                .collect(Collectors.joining());
    }

    private static String members(Class<?> type) {
        return Arrays.stream(type.getRecordComponents())
                .map(RecordComponent::getName)
                .collect(Collectors.joining(", "));
    }

    private static String withTable(String page, String title, CharSequence rows) {
        String head = "| Owner | " + title + " | Members |\n|---|---|---|\n";
        assertThat(page).contains(head);
        return page.replaceFirst(Pattern.quote(head) + "(?:\\|.*\n)*+", Matcher.quoteReplacement(head + rows));
    }
}
