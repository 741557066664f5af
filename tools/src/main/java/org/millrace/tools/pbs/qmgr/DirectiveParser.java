package org.millrace.tools.pbs.qmgr;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.Spelling;

/** Reads one directive at a cursor. */
final class DirectiveParser {
    static final String TRY_HELP = "Try 'help' if you are having trouble.";

    private static final String RULE = "rrule";
    private static final Pattern RULE_PART = Pattern.compile("(?i)FREQ|UNTIL|COUNT|INTERVAL|WKST|BY[A-Z]+");

    private final Cursor cursor;

    DirectiveParser(Cursor cursor) {
        this.cursor = cursor;
    }

    /** After a mistake, the cursor is at the end of the line. */
    Directive parse() {
        try {
            Action action = action();
            Directive directive = operandsOf(action);
            if (!cursor.atEnd()) {
                throw BadDirective.syntax(
                        action == Action.SET || action == Action.CREATE
                                ? "put commas between settings, and quotes around a value that has blanks"
                                : "write " + action.form());
            }
            return directive;
        } catch (BadDirective mistake) {
            cursor.skipLine();
            throw mistake;
        }
    }

    private Action action() {
        // Examples copied from a manual often begin with the prompt.
        cursor.take("Qmgr:");
        String word = cursor.word();
        return Action.abbreviatedBy(word)
                .orElseThrow(
                        () -> new BadDirective("Illegal operation: " + word, nearest(word, Action.words(), TRY_HELP)));
    }

    private Directive operandsOf(Action action) {
        return switch (action) {
            case CREATE -> create();
            case DELETE -> new Directive.Change(Verb.DELETE, creatableKind(), words("a name"), List.of());
            case SET -> set();
            case UNSET -> unset();
            case LIST, PRINT -> new Directive.Show(action == Action.PRINT, kind(), optionalWords(), optionalWords());
            case ACTIVE -> new Directive.Activate(kind(), optionalWords());
            case IMPORT, EXPORT -> transfer(action);
            case HELP -> new Directive.Explain(cursor.word());
            case QUIT -> new Directive.Quit();
        };
    }

    private Directive create() {
        if (cursor.lookAhead(() -> cursor.word().equalsIgnoreCase("new"))) {
            cursor.word();
        }
        Kind kind = creatableKind();
        if (kind == Kind.TIME_WINDOW
                && atSetting()
                && cursor.lookAhead(() -> kind.table().find(cursor.word()).isEmpty())) {
            return createWindowFromRule();
        }
        if (atSetting()) {
            throw BadDirective.syntax("name the new " + kind.word() + " before its attributes");
        }
        return new Directive.Change(Verb.CREATE, kind, words("a name"), cursor.atEnd() ? List.of() : settings(kind));
    }

    /** {@code NAME = RULE} is short for {@code NAME rrule=RULE}. */
    private Directive createWindowFromRule() {
        String name = cursor.word();
        if (name.contains(":") || name.equalsIgnoreCase("FREQ") || !cursor.take("=")) {
            throw BadDirective.syntax("write create time_window NAME rrule=\"RULE\"");
        }
        List<Setting> settings =
                new ArrayList<>(List.of(new Setting(RULE, Setting.Operation.SET, items(Kind.TIME_WINDOW, RULE))));
        if (cursor.take(",")) {
            settings.addAll(settings(Kind.TIME_WINDOW));
        }
        return new Directive.Change(Verb.CREATE, Kind.TIME_WINDOW, List.of(name), settings);
    }

    private Directive set() {
        Kind kind = kind();
        return new Directive.Change(Verb.SET, kind, atSetting() ? List.of() : words("a name"), settings(kind));
    }

    private Directive unset() {
        Kind kind = kind();
        List<String> first = words("an attribute");
        List<String> second = optionalWords();
        List<Setting> settings =
                (second.isEmpty() ? first : second).stream().map(Setting::unset).toList();
        return new Directive.Change(Verb.SET, kind, second.isEmpty() ? List.of() : first, settings);
    }

    private Directive transfer(Action action) {
        if (kind() != Kind.HOOK) {
            throw BadDirective.syntax("write " + action.form());
        }
        String hook = word("the hook's name");
        HookContent content = HookContent.of(cursor.word())
                .orElseThrow(() -> BadDirective.syntax(
                        "the content type is one of " + String.join(", ", HookContent.contentTypes())));
        String encoding = cursor.word();
        if (!encoding.equals("default") && !encoding.equals("base64")) {
            throw BadDirective.syntax("the encoding is default or base64");
        }
        boolean inwards = action == Action.IMPORT;
        String file = cursor.atEnd() && !inwards ? "-" : cursor.value();
        if (file.isEmpty()) {
            throw BadDirective.syntax("name a file, or - for standard " + (inwards ? "input" : "output"));
        }
        return new Directive.Transfer(inwards, hook, content, encoding.equals("base64"), file);
    }

    private Kind kind() {
        String word = cursor.word();
        String kinds = "the types are " + String.join(", ", Kind.words());
        if (word.isEmpty()) {
            throw new BadDirective(BadDirective.KIND_STATUS, "No object type given", kinds);
        }
        return Kind.abbreviatedBy(word)
                .orElseThrow(() -> new BadDirective(
                        BadDirective.KIND_STATUS,
                        "Illegal object type: " + word + ".",
                        nearest(word, Kind.words(), kinds)));
    }

    private Kind creatableKind() {
        Kind kind = kind();
        if (kind == Kind.SERVER) {
            throw BadDirective.syntax("the server can be neither created nor deleted");
        }
        return kind;
    }

    private List<Setting> settings(Kind kind) {
        List<Setting> settings = new ArrayList<>();
        do {
            String attribute = word("an attribute");
            Setting.Operation operation =
                    operator().orElseThrow(() -> BadDirective.syntax("write = and a value after " + attribute));
            settings.add(new Setting(attribute, operation, items(kind, attribute)));
        } while (cursor.take(","));
        return settings;
    }

    private String items(Kind kind, String attribute) {
        StringJoiner items = new StringJoiner(",").add(value(attribute));
        while (cursor.lookAhead(() -> cursor.take(",") && atItem(kind))) {
            cursor.take(",");
            items.add(value(attribute));
        }
        // Otherwise the first part of a rule would be set as if it were the whole.
        if (cursor.lookAhead(() -> cursor.take(";")
                && atSetting()
                && RULE_PART.matcher(cursor.word()).matches())) {
            throw BadDirective.syntax(
                    "; ends a directive, so put quotes around the rule, as in create time_window NAME rrule=\"FREQ=WEEKLY;BYDAY=SA\"");
        }
        return items.toString();
    }

    /** After a comma, a word that is neither being set nor the name of an attribute carries on a list. */
    private boolean atItem(Kind kind) {
        if (cursor.atEnd() || atSetting()) {
            return false;
        }
        return kind.table().find(cursor.word()).isEmpty();
    }

    private boolean atSetting() {
        return cursor.lookAhead(() -> !cursor.word().isEmpty() && operator().isPresent());
    }

    private Optional<Setting.Operation> operator() {
        if (cursor.take("+=")) {
            return Optional.of(Setting.Operation.ADD);
        }
        if (cursor.take("-=")) {
            return Optional.of(Setting.Operation.REMOVE);
        }
        return cursor.take("=") ? Optional.of(Setting.Operation.SET) : Optional.empty();
    }

    private String value(String attribute) {
        if (cursor.atEnd() || cursor.take(",")) {
            throw BadDirective.syntax(attribute + " has no value; to remove it, use unset");
        }
        if (cursor.take("=")) {
            throw BadDirective.syntax("write a single = after " + attribute);
        }
        return cursor.value();
    }

    private List<String> optionalWords() {
        return cursor.atEnd() ? List.of() : words("a name");
    }

    private List<String> words(String what) {
        List<String> words = new ArrayList<>();
        do {
            words.add(word(what));
        } while (cursor.take(","));
        return words;
    }

    private String word(String what) {
        String word = cursor.word();
        if (word.isEmpty()) {
            throw BadDirective.syntax(what + " is missing");
        }
        return word;
    }

    private static String nearest(String typed, List<String> words, String otherwise) {
        String suggestion = Spelling.suggestion(typed, words);
        return suggestion.isEmpty() ? otherwise : suggestion;
    }
}
