package org.millrace.tools.pbs.qmgr;

import static java.util.stream.Collectors.joining;

import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.policy.Scheds;

/** Reads what OpenPBS's {@code qmgr} prints, without carrying it out. */
public final class PrintedConfiguration {
    /** OpenPBS puts no quotes around such a value, though it could not read it back itself. */
    private static final Pattern BARE_PUNCTUATION =
            Pattern.compile("^(set \\w+ (?:\\S+ )?\\S+ \\+?= )(?=\\S*[;#]\\S)([^\\s\"',]+)$");

    private static final Pattern BUILT_IN_HOOK = Pattern.compile("^(set|import) pbshook ");
    private static final Pattern BLANKS = Pattern.compile("[\\s\\p{Zs}\\uFEFF\\u200B]*");

    /** Is told of each directive, by the number of its line. */
    public interface Listener {
        /** @param name empty for the server */
        void object(int line, ObjectKind kind, String name, List<Setting> settings);

        void mistake(int line, String problem);
    }

    private final InputLines lines;
    private final Cursor cursor;
    private final Listener listener;

    public PrintedConfiguration(String text, Listener listener) {
        this.lines =
                InputLines.of(text.lines().map(PrintedConfiguration::readable).collect(joining("\n")));
        this.cursor = new Cursor(lines);
        this.listener = listener;
    }

    private static String readable(String line) {
        return BARE_PUNCTUATION
                .matcher(BUILT_IN_HOOK.matcher(line.strip()).replaceFirst("$1 hook "))
                .replaceFirst("$1\"$2\"");
    }

    public void read() {
        while (cursor.toNextDirective()) {
            try {
                take(new DirectiveParser(cursor).parse());
            } catch (BadDirective mistake) {
                listener.mistake(
                        cursor.lineNumber(),
                        mistake.getMessage()
                                + (mistake.advice().isEmpty()
                                                || mistake.advice().equals(DirectiveParser.TRY_HELP)
                                        ? ""
                                        : "; " + mistake.advice()));
            }
        }
    }

    private void take(Directive directive) {
        if (directive instanceof Directive.Change change && change.verb() != Verb.DELETE) {
            namesIn(change)
                    .forEach(name ->
                            listener.object(cursor.lineNumber(), change.kind().objectKind, name, change.settings()));
        } else if (directive instanceof Directive.Transfer file
                && file.inwards()
                && file.base64()
                && file.file().equals(HookFiles.STANDARD_STREAM)) {
            listener.object(cursor.lineNumber(), ObjectKind.HOOK, file.hook(), content(file.content()));
        } else {
            throw new BadDirective("qmgr's print does not write this", "give it to qmgr after the import");
        }
    }

    private static List<String> namesIn(Directive.Change change) {
        if (change.kind() == Kind.SERVER) {
            return List.of("");
        }
        if (change.names().isEmpty() && change.kind() != Kind.SCHED) {
            throw BadDirective.syntax("name the " + change.kind().word());
        }
        return change.names().isEmpty() ? List.of(Scheds.DEFAULT) : change.names();
    }

    private List<Setting> content(HookContent content) {
        String block = lines.block(BLANKS.asMatchPredicate());
        byte[] bytes;
        try {
            bytes = Base64.getDecoder().decode(BLANKS.matcher(block).replaceAll(""));
        } catch (IllegalArgumentException malformed) {
            throw new BadDirective("the lines that follow are not base64", "an empty line must end them");
        }
        if (bytes.length == 0) {
            return List.of();
        }
        Setting file = Setting.set(content.attribute, Base64.getEncoder().encodeToString(bytes));
        return content == HookContent.CONFIG
                ? List.of(file)
                : List.of(file, Setting.set("script_type", content.word()));
    }
}
