package org.millrace.tools.launcher.config;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.millrace.model.error.Spelling;
import org.millrace.tools.LaunchException;

/** Lines of {@code key = value}. Unlike in a properties file, a value is taken as written and a key comes once. */
final class ConfigFile {
    private static final Pattern SETTING = Pattern.compile("([\\w.-]+)\\s*=\\s*(.*)");

    /** Refuses a value with an {@link IllegalArgumentException}, whose message can follow the key's name. */
    interface Parser<T> {
        T parse(String value) throws IOException;
    }

    private record Line(int number, String value) {}

    private final Path path;
    private final Map<String, Line> lines = new LinkedHashMap<>();

    ConfigFile(Path path) {
        this.path = path.toAbsolutePath().normalize();
        int number = 0;
        for (String line : read(this.path)) {
            number++;
            if (!line.isBlank() && !line.strip().startsWith("#")) {
                add(number, line.strip());
            }
        }
    }

    private static List<String> read(Path path) {
        try {
            return Files.readAllLines(path);
        } catch (CharacterCodingException garbled) {
            throw new BadConfig(path + " is not UTF-8 text");
        } catch (IOException failure) {
            throw new BadConfig("cannot read the config file " + path + " (" + LaunchException.describe(failure)
                    + "). Write it, or name another with --config.");
        }
    }

    private void add(int number, String line) {
        Matcher setting = SETTING.matcher(line);
        // The line is not quoted, since it may hold a password.
        if (!setting.matches()) {
            throw new BadConfig(path + ":" + number + ": this line is not KEY = VALUE");
        }
        Line earlier = lines.put(setting.group(1), new Line(number, setting.group(2)));
        if (earlier != null) {
            throw refusal(setting.group(1), "is already set on line " + earlier.number());
        }
    }

    Path path() {
        return path;
    }

    /** A relative path starts at the file's own folder. */
    Path resolve(String other) {
        return path.resolveSibling(other).normalize();
    }

    boolean has(String key) {
        return lines.containsKey(key);
    }

    List<String> keysUnder(String prefix) {
        return lines.keySet().stream().filter(key -> key.startsWith(prefix)).toList();
    }

    /** @param families the prefixes of keys that are checked elsewhere */
    void refuseKeysBut(Collection<String> known, String... families) {
        for (String key : lines.keySet()) {
            if (!known.contains(key) && Stream.of(families).noneMatch(key::startsWith)) {
                String nearest = Spelling.suggestion(key, known);
                throw refusal(
                        key,
                        "is not a key; " + (nearest.isEmpty() ? "the keys are " + String.join(", ", known) : nearest));
            }
        }
    }

    <T> Optional<T> optional(String key, Parser<T> parser) {
        return Optional.ofNullable(lines.get(key)).map(line -> parse(key, line.value(), parser));
    }

    <T> T orDefault(String key, String usual, Parser<T> parser) {
        return optional(key, parser).orElseGet(() -> parse(key, usual, parser));
    }

    private <T> T parse(String key, String value, Parser<T> parser) {
        try {
            return parser.parse(value);
        } catch (IllegalArgumentException badValue) {
            throw refusal(key, String.valueOf(badValue.getMessage()));
        } catch (IOException unreadable) {
            throw refusal(key, "cannot be read: " + LaunchException.describe(unreadable));
        }
    }

    <T> T required(String key, Parser<T> parser) {
        return optional(key, parser).orElseThrow(() -> refusal(key, "is missing"));
    }

    BadConfig refusal(String key, String fault) {
        Line line = lines.get(key);
        return new BadConfig(path + (line == null ? "" : ":" + line.number()) + ": " + key + " " + fault);
    }
}
