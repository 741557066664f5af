package org.millrace.tools.setup;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.millrace.model.Version;

/**
 * A command's manual page, as plain text in parts.
 *
 * @param related the names of other pages
 */
record ManPage(
        String name,
        String summary,
        String synopsis,
        List<String> description,
        List<Item> options,
        List<Item> commands,
        String example,
        List<String> related) {
    /** An option, operand or subcommand. */
    record Item(String term, String meaning) {}

    /** Below a folder of the manual path. */
    Path file() {
        return Path.of("man1", name + ".1");
    }

    /** @param docs the folder with the rest of the manual */
    String roff(Path docs) {
        return PublicFiles.ROFF_HEADING + ".TH " + name.toUpperCase(Locale.ROOT) + " 1 \"\" \"Millrace "
                + Version.MILLRACE
                + "\" \"Millrace commands\"\n.nh\n.ad l\n"
                + section("NAME", escaped(name + " - " + summary))
                + section("SYNOPSIS", verbatim(synopsis))
                + section(
                        "DESCRIPTION",
                        description.stream().map(ManPage::escaped).collect(Collectors.joining(".PP\n")))
                + section("OPTIONS", items(options))
                + section("COMMANDS", items(commands))
                + section("EXAMPLES", verbatim(example))
                + section(
                        "SEE ALSO",
                        escaped(related.stream().map(other -> other + "(1)").collect(Collectors.joining(", ")))
                                + ".PP\n" + escaped("The manual is in " + docs + "."));
    }

    private static String section(String title, String body) {
        return body.isEmpty() ? "" : ".SH \"" + title + "\"\n" + body;
    }

    private static String items(List<Item> items) {
        return items.stream()
                .map(item -> ".TP\n.B\n" + escaped(item.term()) + escaped(item.meaning()))
                .collect(Collectors.joining());
    }

    private static String verbatim(String text) {
        return ".nf\n" + escaped(text) + ".fi\n";
    }

    /** Left to itself, roff obeys a line that starts with a dot, and typesets dashes and quotes that no shell takes. */
    private static String escaped(String text) {
        return text.lines()
                .map(line -> line.replace("\\", "\\e")
                        .replace("-", "\\-")
                        .replace("'", "\\(aq")
                        .replace("`", "\\(ga")
                        .replace("^", "\\(ha")
                        .replace("~", "\\(ti"))
                .map(line -> (line.startsWith(".") ? "\\&" : "") + line + "\n")
                .collect(Collectors.joining());
    }
}
