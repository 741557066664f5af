package org.millrace.model.policy;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.Spelling;

/**
 * A cluster's scheds. {@code default} always exists, even before anything has been set on it, and keeps its
 * {@link #ALIASES} on the server object so that the two can never disagree. So read scheds here, not from the
 * configuration directly.
 */
public final class Scheds {
    public static final String DEFAULT = "default";
    public static final String DEFAULT_PARTITION = "pbs-default";

    /** The attributes that the server and the default sched share. */
    public static final List<String> ALIASES = List.of("scheduling", "scheduler_iteration");

    private Scheds() {}

    /** {@code default} first, then in order of creation. */
    public static List<ConfigObject> all(Config config) {
        return Stream.concat(
                        Stream.of(defaultSched(config)),
                        config.all(ObjectKind.SCHED).stream()
                                .filter(sched -> !sched.name().equals(DEFAULT)))
                .toList();
    }

    public static Optional<ConfigObject> find(Config config, String name) {
        return name.equals(DEFAULT) ? Optional.of(defaultSched(config)) : config.find(ObjectKind.SCHED, name);
    }

    /** Refuses a sched that does not exist, and suggests the nearest that does. */
    public static ConfigObject require(Config config, String name) {
        return find(config, name)
                .orElseThrow(() -> PbsError.UNKNOWN_SCHED
                        .exception()
                        .advising(Spelling.suggestion(
                                name,
                                all(config).stream().map(ConfigObject::name).toList())));
    }

    public static Optional<ConfigObject> serving(Config config, String partition) {
        if (partition.equals(DEFAULT_PARTITION)) {
            return Optional.of(defaultSched(config));
        }
        return config.all(ObjectKind.SCHED).stream()
                .filter(sched -> partition.equals(sched.attributes().get("partition")))
                .findFirst();
    }

    public static Optional<String> partitionOf(ConfigObject sched) {
        return sched.name().equals(DEFAULT) ? Optional.of(DEFAULT_PARTITION) : sched.text("partition");
    }

    private static ConfigObject defaultSched(Config config) {
        SortedMap<String, String> attributes = new TreeMap<>();
        config.find(ObjectKind.SCHED, DEFAULT).ifPresent(stored -> attributes.putAll(stored.attributes()));
        for (String alias : ALIASES) {
            config.server().text(alias).ifPresent(value -> attributes.put(alias, value));
        }
        return new ConfigObject(ObjectKind.SCHED, DEFAULT, 0, attributes);
    }
}
