package org.millrace.commands.admission.job;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Role;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.QueueDefaults;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.Spelling;
import org.millrace.model.request.Request;
import org.millrace.model.request.RequestDefaults;
import org.millrace.model.request.Requests;
import org.millrace.model.request.Term;
import org.millrace.model.reservation.ReservedQueues;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;

/** What one queue, with the server behind it, gives and allows in a job's resource list. */
public final class ResourceRules {
    private static final String JOB_WIDE = "Resource_List.";

    /** The limits that an agent watches. All else is fixed once the job has its nodes. */
    private static final Set<String> CHANGEABLE_WHILE_RUNNING = Set.of("walltime", "cput");

    private static final List<String> HOLDING_CHUNKS = List.of("select", "nodes");

    /** The jobs of a sweep come one after another, and ask for the same. */
    private static volatile @Nullable Built lastBuilt;

    private record Inputs(
            ConfigObject server, ConfigObject queue, ResourceCatalog catalog, SortedMap<String, String> asked) {}

    private record Built(Inputs inputs, Request request) {}

    private final ConfigObject server;
    private final ConfigObject queue;
    private final ResourceCatalog catalog;

    ResourceRules(Config config, ConfigObject queue) {
        this.server = config.server();
        this.queue = queue;
        this.catalog = config.resources();
    }

    /** Refuses a user who names a resource that only operators may ask for, for the whole job or in a chunk. */
    public static void requireMayAsk(SortedMap<String, String> resources, Rights rights, ResourceCatalog catalog) {
        if (rights.role().includes(Role.OPERATOR)) {
            return;
        }
        SortedMap<String, String> asked = rights.callersOwn(resources);
        Stream.concat(asked.keySet().stream(), namedInChunks(asked, catalog))
                .filter(name ->
                        catalog.find(name).filter(ResourceRules::isReserved).isPresent())
                .findFirst()
                .ifPresent(name -> {
                    throw PbsError.READ_ONLY.about(" " + JOB_WIDE + name);
                });
    }

    private static boolean isReserved(ResourceDef resource) {
        return resource.has('r') || resource.has('i');
    }

    private static Stream<String> namedInChunks(SortedMap<String, String> asked, ResourceCatalog catalog) {
        if (catalog.all().stream().noneMatch(resource -> resource.isHostLevel() && isReserved(resource))) {
            return Stream.empty();
        }
        return HOLDING_CHUNKS.stream()
                .filter(form -> !asked.getOrDefault(form, "").isEmpty())
                .map(form -> new TreeMap<>(Map.of(form, asked.getOrDefault(form, ""))))
                .flatMap(chunksAlone ->
                        Requests.build(chunksAlone, RequestDefaults.initial(), catalog).chunks().stream())
                .flatMap(chunk -> chunk.terms().stream())
                .map(Term::resource);
    }

    Request build(SortedMap<String, String> asked) {
        Inputs inputs = new Inputs(server, queue, catalog, new TreeMap<>(asked));
        Built built = lastBuilt;
        if (built == null || !built.inputs().equals(inputs)) {
            built = new Built(inputs, Requests.build(asked, QueueDefaults.of(server, queue), catalog));
            lastBuilt = built;
        }
        return built.request();
    }

    void requireWithinBounds(Request request) {
        request.resources().keySet().forEach(name -> requireWithinBounds(request, name));
    }

    /** As in PBS, an operator may go past the queue's bounds, and only an operator may give a running job more. */
    Request alter(Request old, SortedMap<String, String> changes, Rights rights, boolean started) {
        changes.keySet().forEach(name -> requireAlterable(name, started));
        requireMayAsk(changes, rights, catalog);
        Request rebuilt = build(Requests.alter(old, changes));
        Request altered = started ? keepingPlacement(old, rebuilt, changes.keySet()) : rebuilt;
        Predicate<String> isBound = name -> !rights.over(JOB_WIDE + name).includes(Role.OPERATOR);
        if (started) {
            changes.keySet().stream().filter(isBound).forEach(name -> requireNotRaised(name, old, altered));
        }
        altered.resources().forEach((name, value) -> {
            if (isBound.test(name) && !value.equals(old.resources().get(name))) {
                requireWithinBounds(altered, name);
            }
        });
        ReservedQueues.requireCompatible(altered, queue);
        return altered;
    }

    private void requireAlterable(String name, boolean started) {
        if (catalog.find(name).isEmpty()) {
            throw PbsError.UNKNOWN_RESOURCE.about(JOB_WIDE + name).advising(Spelling.suggestion(name, catalog.names()));
        }
        if (started && !CHANGEABLE_WHILE_RUNNING.contains(name)) {
            throw PbsError.MODIFY_WHILE_RUNNING.about(" " + JOB_WIDE + name);
        }
    }

    /** Defaults may have changed since the job started, and must not reshape it. */
    private static Request keepingPlacement(Request old, Request rebuilt, Set<String> changed) {
        SortedMap<String, String> resources = new TreeMap<>(old.resources());
        changed.forEach(name ->
                resources.compute(name, (same, was) -> rebuilt.resources().get(name)));
        return new Request(rebuilt.asked(), resources, old.chunks(), old.place());
    }

    private void requireNotRaised(String name, Request old, Request altered) {
        String was = old.resources().get(name);
        String now = altered.resources().get(name);
        if (was != null && (now == null || compare(name, now, was) > 0)) {
            throw PbsError.UNAUTHORIZED
                    .exception()
                    .advising("only an operator may raise the " + name + " of a running job");
        }
    }

    private void requireWithinBounds(Request request, String name) {
        String value = request.resources().getOrDefault(name, "");
        String maximum = "resources_max." + name;
        requireBound(queue, "resources_min." + name, name, value, -1);
        requireBound(queue.attributes().containsKey(maximum) ? queue : server, maximum, name, value, 1);
    }

    /** @param wrongSide the sign of a comparison that breaks the bound */
    private void requireBound(ConfigObject holder, String attribute, String name, String value, int wrongSide) {
        String bound = holder.attributes().get(attribute);
        if (bound != null && Integer.signum(compare(name, value, bound)) == wrongSide) {
            throw PbsError.EXCEEDS_LIMITS
                    .exception()
                    .advising("the job asks for " + name + "=" + value + ", and " + holder.title() + " has " + attribute
                            + " = " + bound);
        }
    }

    /** Text is compared too: sites route by a word, with the same word as minimum and maximum. */
    private int compare(String name, String left, String right) {
        ValueType type = catalog.find(name).orElseThrow().type();
        return type.isNumeric() ? Long.compare(type.amount(left), type.amount(right)) : left.compareTo(right);
    }
}
