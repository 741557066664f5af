package org.millrace.model.policy;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.calendar.TimeWindows;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;

/**
 * What a partition's scheduler goes by at one moment. Each setting comes from the first active policy that has it,
 * else from the sched, else from the server if it has such an attribute, else from its default. The sched's own
 * attributes can be read here too. Two of these are equal when they schedule alike, whenever they were taken.
 */
public final class PolicySettings {
    private static final List<String> FROM_SERVER = List.of("backfill_depth", "job_sort_formula");
    private static final String NO_SCHED = "";

    private final ConfigObject resolved;
    private final List<String> activePolicies;
    private final Optional<Instant> nextChange;

    private PolicySettings(ConfigObject resolved, List<String> activePolicies, Optional<Instant> nextChange) {
        this.resolved = resolved;
        this.activePolicies = activePolicies;
        this.nextChange = nextChange;
    }

    /** This works out calendars, so keep the result until the configuration changes or {@link #nextChange} comes. */
    public static PolicySettings of(Config config, String partition, Instant now) {
        ConfigObject sched = Scheds.serving(config, partition)
                .orElseGet(() -> new ConfigObject(ObjectKind.SCHED, NO_SCHED, 0, new TreeMap<>()));
        return ofSched(config, sched, now);
    }

    /** The same for a sched, whether or not it serves a partition. */
    public static PolicySettings ofSched(Config config, ConfigObject sched, Instant now) {
        TimeWindows windows = TimeWindows.of(config);
        List<ConfigObject> policies = sched.list("policy").stream()
                .flatMap(name -> config.find(ObjectKind.POLICY, name).stream())
                .toList();
        List<ConfigObject> active = policies.stream()
                .filter(policy -> policy.text("time_window")
                        .map(window -> windows.isOpen(window, now))
                        .orElse(true))
                .toList();
        Optional<Instant> nextChange = policies.stream()
                .flatMap(policy -> policy.text("time_window").stream())
                .distinct()
                .map(window -> windows.nextChange(window, now))
                .min(Comparator.naturalOrder());
        return new PolicySettings(
                sched.with(resolve(active, sched, config.server())),
                active.stream().map(ConfigObject::name).toList(),
                nextChange);
    }

    private static SortedMap<String, String> resolve(
            List<ConfigObject> policies, ConfigObject sched, ConfigObject server) {
        TreeMap<String, String> values = new TreeMap<>();
        policies.forEach(policy -> policy.attributes().forEach(values::putIfAbsent));
        values.remove("time_window");
        sched.attributes().forEach(values::putIfAbsent);
        for (String name : FROM_SERVER) {
            server.text(name).ifPresent(value -> values.putIfAbsent(name, value));
        }
        AttributeTable.SCHED.fillDefaults(values);
        return values;
    }

    /** The name of the sched that serves the partition, if one does. */
    public Optional<String> sched() {
        return Optional.of(resolved.name()).filter(name -> !name.equals(NO_SCHED));
    }

    /** False also where no sched serves the partition. */
    public boolean scheduling() {
        return flag("scheduling");
    }

    public Duration iteration() {
        return duration("scheduler_iteration").orElseThrow();
    }

    public List<String> activePolicies() {
        return activePolicies;
    }

    /** The settings stay as they are until then, or for good if there is none. They need not differ afterwards. */
    public Optional<Instant> nextChange() {
        return nextChange;
    }

    public Optional<String> text(String setting) {
        return resolved.text(setting);
    }

    public boolean flag(String setting) {
        return resolved.flag(setting);
    }

    /** A whole number, or a duration in seconds. */
    public Optional<Long> number(String setting) {
        return resolved.number(setting);
    }

    public Optional<Double> decimal(String setting) {
        return text(setting).map(Double::valueOf);
    }

    public Optional<Duration> duration(String setting) {
        return number(setting).map(Duration::ofSeconds);
    }

    public List<String> list(String setting) {
        return resolved.list(setting);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PolicySettings settings
                && resolved.equals(settings.resolved)
                && activePolicies.equals(settings.activePolicies);
    }

    @Override
    public int hashCode() {
        return Objects.hash(resolved, activePolicies);
    }

    @Override
    public String toString() {
        return resolved.title() + " " + resolved.attributes();
    }
}
