package org.millrace.model.job;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.error.Spelling;

/**
 * The value of {@code depend}, such as {@code afterok:7:8,afterany:9[]}.
 *
 * @param entries one for each type and job, with those of a type together
 * @param on how many {@code before} dependencies of other jobs this one waits for; 0 if none
 */
public record Dependencies(List<Entry> entries, int on) {
    public static final Dependencies NONE = new Dependencies(List.of(), 0);

    /** A colon before a server's port is written with a backslash. */
    private static final Pattern SEPARATOR = Pattern.compile("(?<!\\\\):");

    public enum Type {
        /** After the other job has started. */
        AFTER,
        AFTEROK,
        AFTERNOTOK,
        AFTERANY,
        /** The other job waits until this one has started. */
        BEFORE,
        BEFOREOK,
        BEFORENOTOK,
        BEFOREANY,
        /** Only one of the two jobs runs. */
        RUNONE;

        /** True if the job that has this dependency is the one that waits. */
        public boolean isAfter() {
            return name().startsWith("AFTER");
        }

        /** The same dependency as the other job shows it. */
        public Type mirror() {
            return switch (this) {
                case AFTER -> BEFORE;
                case AFTEROK -> BEFOREOK;
                case AFTERNOTOK -> BEFORENOTOK;
                case AFTERANY -> BEFOREANY;
                case BEFORE -> AFTER;
                case BEFOREOK -> AFTEROK;
                case BEFORENOTOK -> AFTERNOTOK;
                case BEFOREANY -> AFTERANY;
                case RUNONE -> RUNONE;
            };
        }

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        private String torqueArrayWord() {
            return word() + (this == AFTER || this == BEFORE ? "startarray" : "array");
        }
    }

    /** @param array true if the id was written with brackets */
    public record Entry(Type type, JobRef job, boolean array) {
        /** The other job's id, without a server. */
        public String id() {
            return array && job.subjobs() == null ? job + "[]" : job.toString();
        }
    }

    /** Reads what {@link #toString} wrote, or checks the form of a value without regard to servers. */
    public static Dependencies parse(String text) {
        return parse(text, server -> true);
    }

    /** Reads a value as typed. A job on another server is unknown here. */
    public static Dependencies parse(String text, Predicate<String> isThisServer) {
        Map<Type, Set<Entry>> byType = new LinkedHashMap<>();
        int on = 0;
        for (String clause : text.split(",", -1)) {
            List<String> words = Arrays.stream(SEPARATOR.split(clause, -1))
                    .map(String::strip)
                    .toList();
            if (words.get(0).equals("on")) {
                on = count(words);
                continue;
            }
            Type type = type(words.get(0));
            if (words.size() == 1) {
                throw illegal(type.word() + " needs a job, as in " + type.word() + ":7");
            }
            for (String id : words.subList(1, words.size())) {
                byType.computeIfAbsent(type, first -> new LinkedHashSet<>())
                        .add(entry(type, id.replace("\\:", ":"), isThisServer));
            }
        }
        return new Dependencies(byType.values().stream().flatMap(Set::stream).toList(), on);
    }

    private static int count(List<String> words) {
        if (words.size() != 2 || !words.get(1).matches("[1-9]\\d{0,8}")) {
            throw illegal("on takes a number of jobs, as in on:2");
        }
        return Integer.parseInt(words.get(1));
    }

    private static Type type(String word) {
        for (Type type : Type.values()) {
            if (word.equals(type.word()) || (type != Type.RUNONE && word.equals(type.torqueArrayWord()))) {
                return type;
            }
        }
        List<String> words = Arrays.stream(Type.values()).map(Type::word).toList();
        String nearest = Spelling.suggestion(word, words);
        throw illegal("\"" + word + "\" is not a type of dependency; "
                + (nearest.isEmpty() ? "write TYPE:JOB:JOB with one of " + String.join(", ", words) : nearest));
    }

    private static Entry entry(Type type, String id, Predicate<String> isThisServer) {
        if (!JobRef.isWellFormed(id)) {
            throw illegal("\"" + id + "\" is not a job id; write " + type.word() + ":7 or " + type.word() + ":7[]");
        }
        try {
            return new Entry(type, JobRef.parse(id, isThisServer), id.contains("["));
        } catch (PbsException elsewhere) {
            throw elsewhere.error().about(id).advising("depend can name only jobs of this server");
        }
    }

    private static PbsException illegal(String advice) {
        return PbsError.BAD_VALUE.about("depend").advising(advice);
    }

    public boolean isEmpty() {
        return entries.isEmpty() && on == 0;
    }

    /** As {@code qstat -f} shows it: {@code afterok:7.head@head}. */
    public String at(String server) {
        return print(entry -> entry.id() + "." + server + "@" + server);
    }

    /** With bare ids, for storing. */
    @Override
    public String toString() {
        return print(Entry::id);
    }

    private String print(Function<Entry, String> id) {
        Map<Type, StringBuilder> clauses = new LinkedHashMap<>();
        for (Entry entry : entries) {
            clauses.computeIfAbsent(entry.type(), type -> new StringBuilder(type.word()))
                    .append(':')
                    .append(id.apply(entry));
        }
        List<CharSequence> all = new ArrayList<>(clauses.values());
        if (on > 0) {
            all.add("on:" + on);
        }
        return String.join(",", all);
    }
}
