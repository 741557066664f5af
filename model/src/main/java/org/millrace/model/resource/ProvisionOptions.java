package org.millrace.model.resource;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What makes a resource one that vnodes are changed to.
 *
 * @param seconds how long a change is expected to take
 * @param perVnode a vnode can change apart from the others of its host
 */
public record ProvisionOptions(Scope scope, long seconds, boolean perVnode) {
    public static final String SWITCH = "provision";
    public static final String SCOPE = "provision_scope";
    public static final String TIME = "provision_time";
    public static final String PER_VNODE = "provision_per_vnode";
    public static final ProvisionOptions DEFAULT = new ProvisionOptions(Scope.CHUNK, 600, false);

    /** How far the chunks of one request must agree. */
    public enum Scope {
        /** Not at all. */
        CHUNK,
        /** Those that name a value name the same. */
        JOB,
        /** All name the same value, or none does. */
        ALL
    }

    /** These options, but for those that a resource's attributes set. */
    public ProvisionOptions overriddenBy(Map<String, String> attributes) {
        Map<String, String> all = attributes();
        all.putAll(attributes);
        return new ProvisionOptions(
                Scope.valueOf(requireNonNull(all.get(SCOPE)).toUpperCase(Locale.ROOT)),
                ValueType.DURATION.amount(requireNonNull(all.get(TIME))),
                "True".equals(all.get(PER_VNODE)));
    }

    /** As {@code qmgr} shows them. */
    public SortedMap<String, String> attributes() {
        return new TreeMap<>(Map.of(
                SWITCH,
                "True",
                SCOPE,
                scope.name().toLowerCase(Locale.ROOT),
                TIME,
                Durations.format(seconds),
                PER_VNODE,
                perVnode ? "True" : "False"));
    }
}
