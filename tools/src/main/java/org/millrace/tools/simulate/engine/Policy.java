package org.millrace.tools.simulate.engine;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.policy.Scheds;
import org.millrace.tools.LaunchException;

/**
 * What a simulation changes in the configuration that it starts from.
 *
 * @param settings for every sched; an empty value unsets
 */
public record Policy(String name, Map<String, String> settings, Directives directives) {
    public static final Policy CURRENT = new Policy("current", Map.of(), Directives.NONE);

    /** A built-in policy by its name, or else a file of directives. */
    public static Policy named(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "current" -> CURRENT;
            case "easy" -> inOrderOfArrival("easy", 1);
            case "fcfs" -> inOrderOfArrival("fcfs", 0);
            default -> inFile(Path.of(name));
        };
    }

    private static Policy inFile(Path file) {
        if (!Files.exists(file)) {
            throw new LaunchException(
                    "--policy takes easy, fcfs, current or a file of qmgr directives, and there is no file " + file);
        }
        return new Policy(file.toString(), Map.of(), Directives.read(file));
    }

    private static Policy inOrderOfArrival(String name, int topJobs) {
        Map<String, String> settings =
                new HashMap<>(Map.of("strict_ordering", "True", "backfill_depth", Integer.toString(topJobs)));
        Stream.of("fair_share", "round_robin", "by_queue", "preemptive_sched")
                .forEach(flag -> settings.put(flag, "False"));
        Stream.of("job_sort_key", "job_sort_formula", "policy").forEach(order -> settings.put(order, ""));
        // In such an order only arrivals and ends change what can start, so passes by the clock would be wasted.
        settings.put("scheduler_iteration", Long.toString(Duration.ofDays(7).toSeconds()));
        return new Policy(name, settings, Directives.NONE);
    }

    void applyTo(Administration administration, Config config) {
        if (!settings.isEmpty()) {
            administration.set(ObjectKind.SERVER, "", Map.of("job_sort_formula", ""));
            Stream.concat(
                            Stream.of(Scheds.DEFAULT),
                            config.all(ObjectKind.SCHED).stream().map(ConfigObject::name))
                    .distinct()
                    .forEach(sched -> administration.set(ObjectKind.SCHED, sched, settings));
        }
        administration.apply(directives);
    }
}
