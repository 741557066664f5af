package org.millrace.model.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.millrace.model.attribute.EntityLimits;
import org.millrace.model.attribute.EntityLimits.Limit;
import org.millrace.model.attribute.EntityLimits.Scope;

/**
 * The limits that the server or a queue puts on running jobs. The older attributes, such as {@code max_user_run}, are
 * folded in; {@code max_run} and {@code max_run_res} win where both speak.
 *
 * @param jobs on the number of jobs
 * @param resources on the amount of each resource
 */
public record RunLimits(EntityLimits jobs, SortedMap<String, EntityLimits> resources) {

    public static RunLimits of(ConfigObject serverOrQueue) {
        List<Limit> older = new ArrayList<>();
        serverOrQueue
                .text("max_running")
                .ifPresent(most -> older.add(new Limit(Scope.OVERALL, EntityLimits.ALL, most)));
        return read(serverOrQueue, "", older);
    }

    /** The limits that only move jobs back in the order. */
    public static RunLimits softOf(ConfigObject serverOrQueue) {
        return read(serverOrQueue, "_soft", new ArrayList<>());
    }

    private static RunLimits read(ConfigObject serverOrQueue, String suffix, List<Limit> older) {
        serverOrQueue.text("max_user_run" + suffix).ifPresent(most -> older.add(generic(Scope.USER, most)));
        serverOrQueue.text("max_group_run" + suffix).ifPresent(most -> older.add(generic(Scope.GROUP, most)));

        SortedMap<String, EntityLimits> resources = new TreeMap<>();
        addGeneric(resources, Scope.USER, serverOrQueue.resources("max_user_res" + suffix));
        addGeneric(resources, Scope.GROUP, serverOrQueue.resources("max_group_res" + suffix));
        serverOrQueue
                .resourceLimits("max_run_res" + suffix)
                .forEach((name, limits) -> resources.merge(name, limits, EntityLimits::with));
        return new RunLimits(new EntityLimits(older).with(serverOrQueue.limits("max_run" + suffix)), resources);
    }

    public boolean isEmpty() {
        return jobs.isEmpty() && resources.isEmpty();
    }

    private static void addGeneric(Map<String, EntityLimits> limits, Scope scope, Map<String, String> mostByResource) {
        mostByResource.forEach((name, most) ->
                limits.merge(name, new EntityLimits(List.of(generic(scope, most))), EntityLimits::with));
    }

    private static Limit generic(Scope scope, String most) {
        return new Limit(scope, EntityLimits.GENERIC, most);
    }

    /** Whether any of its limits has this scope. */
    public boolean looksAt(EntityLimits.Scope scope) {
        return Stream.concat(Stream.of(jobs), resources.values().stream())
                .flatMap(set -> set.entries().stream())
                .anyMatch(limit -> limit.scope() == scope);
    }
}
