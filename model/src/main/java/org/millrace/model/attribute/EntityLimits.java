package org.millrace.model.attribute;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.ValueType;

/**
 * Limits by user, group and project, written {@code [u:PBS_GENERIC=1],[g:staff=2],[o:PBS_ALL=9]}. A limit on a name
 * takes the place of the generic one for that name, even if it is higher.
 */
public record EntityLimits(List<Limit> entries) {
    public static final EntityLimits NONE = new EntityLimits(List.of());

    /** Stands for each user, group or project that has no limit of its own. */
    public static final String GENERIC = "PBS_GENERIC";

    /** The name in a limit on all jobs together. */
    public static final String ALL = "PBS_ALL";

    private static final Pattern ENTRY =
            Pattern.compile("\\[\\s*+([ugpo])\\s*+:\\s*+([^\\s\\p{Cc}\\[\\]=,\"']{1,255}+)\\s*+(?:=([^\\[\\]]*+))?]");

    /** Whose jobs a limit counts together. */
    public enum Scope {
        OVERALL('o'),
        USER('u'),
        GROUP('g'),
        PROJECT('p');

        private final char letter;

        Scope(char letter) {
            this.letter = letter;
        }

        private static Scope of(char letter) {
            return Arrays.stream(values())
                    .filter(scope -> scope.letter == letter)
                    .findFirst()
                    .orElseThrow();
        }

        /** The name that a job of this user, group and project is counted under. */
        public String nameOf(String user, String group, String project) {
            return switch (this) {
                case OVERALL -> ALL;
                case USER -> user;
                case GROUP -> group;
                case PROJECT -> project;
            };
        }
    }

    /** One limit. Its value is canonical text, of a count or of its resource's type. */
    public record Limit(Scope scope, String name, String value) {
        public boolean isGeneric() {
            return name.equals(GENERIC);
        }

        private String entity() {
            return scope.letter + ":" + name;
        }

        @Override
        public String toString() {
            return "[" + entity() + "=" + value + "]";
        }
    }

    /** Reads limits as they are stored. Only their form is checked, not their values. */
    public static EntityLimits parse(String text) {
        List<Limit> entries =
                ValueType.items(text).stream().map(EntityLimits::parseEntry).toList();
        return NONE.with(new EntityLimits(entries));
    }

    /** Reads limits as an admin types them, with values of this numeric type. */
    public static EntityLimits parse(String text, ValueType type) {
        return new EntityLimits(parse(text).entries.stream()
                .map(limit -> new Limit(limit.scope, limit.name, canonicalValue(limit, type)))
                .toList());
    }

    private static Limit parseEntry(String text) {
        Matcher entry = ENTRY.matcher(text);
        if (!entry.matches()) {
            throw illegal(Allowed.quoted(text)
                    + " is not a limit; write [u:USER=N], [g:GROUP=N], [p:PROJECT=N] or [o:PBS_ALL=N]");
        }
        Scope scope = Scope.of(entry.group(1).charAt(0));
        if ((scope == Scope.OVERALL) != entry.group(2).equals(ALL)) {
            throw illegal(Allowed.quoted(text)
                    + ": o and PBS_ALL only go together; PBS_GENERIC means each user, group or project");
        }
        return new Limit(
                scope,
                entry.group(2),
                entry.group(3) == null ? "" : entry.group(3).strip());
    }

    private static String canonicalValue(Limit limit, ValueType type) {
        return type.canonical(limit.value)
                .filter(value -> type.amount(value) >= 0)
                .orElseThrow(() -> illegal("the limit for " + limit.entity() + " takes " + Allowed.describe(type)
                        + ", 0 or more, not " + Allowed.quoted(limit.value)));
    }

    private static PbsException illegal(String advice) {
        return PbsError.BAD_VALUE.exception().advising(advice);
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** The limit that binds this user, group or project: its own, else the generic one. */
    public Optional<Limit> limitFor(Scope scope, String name) {
        return exactly(scope, name).or(() -> exactly(scope, GENERIC));
    }

    /** Every limit that binds a job of this user, group and project: at most one of each scope. */
    public List<Limit> binding(String user, String group, String project) {
        return Arrays.stream(Scope.values())
                .flatMap(scope -> limitFor(scope, scope.nameOf(user, group, project)).stream())
                .toList();
    }

    /** These limits and those, which win where both name the same entity. */
    public EntityLimits with(EntityLimits added) {
        Map<String, Limit> byEntity = new LinkedHashMap<>();
        Stream.concat(entries.stream(), added.entries.stream()).forEach(limit -> byEntity.put(limit.entity(), limit));
        return new EntityLimits(List.copyOf(byEntity.values()));
    }

    /** These limits, less any on an entity that those name. */
    public EntityLimits without(EntityLimits removed) {
        Set<String> gone = removed.entries.stream().map(Limit::entity).collect(Collectors.toSet());
        return new EntityLimits(
                entries.stream().filter(limit -> !gone.contains(limit.entity())).toList());
    }

    private Optional<Limit> exactly(Scope scope, String name) {
        return entries.stream()
                .filter(limit -> limit.scope == scope && limit.name.equals(name))
                .findFirst();
    }

    @Override
    public String toString() {
        return entries.stream().map(Limit::toString).collect(Collectors.joining(","));
    }
}
