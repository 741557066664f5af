package org.millrace.commands.job.run;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.request.Chunk;
import org.millrace.model.request.Request;
import org.millrace.model.request.RequestDefaults;
import org.millrace.model.request.Requests;
import org.millrace.model.request.Term;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Allocation.Slot;

/** Builds the request of a run that keeps only some of its slots. */
final class ShrunkRequest {
    private static final RequestDefaults NO_DEFAULTS =
            new RequestDefaults(Collections.emptySortedMap(), Collections.emptySortedMap());

    private final Request request;
    private final Allocation held;
    private final ResourceCatalog catalog;
    private final List<List<Term>> asked;
    private final Deque<Chunk> kept = new ArrayDeque<>();
    private int keptCount;

    ShrunkRequest(Request request, Allocation held, ResourceCatalog catalog) {
        this.request = request;
        this.held = held;
        this.catalog = catalog;
        asked = request.chunks().stream()
                .flatMap(Chunk::repeated)
                .map(Chunk::terms)
                .toList();
    }

    /** Keeps these slots of one chunk, and returns that chunk's new number. */
    int keep(List<Slot> slots) {
        List<Term> terms = terms(slots);
        boolean repeats = !kept.isEmpty() && kept.getLast().terms().equals(terms);
        kept.addLast(new Chunk(repeats ? kept.removeLast().count() + 1 : 1, terms));
        return keptCount++;
    }

    Request build() {
        String select = kept.stream().map(ShrunkRequest::describe).collect(Collectors.joining("+"));
        Request rebuilt = Requests.build(new TreeMap<>(Map.of("select", select)), NO_DEFAULTS, catalog);
        SortedMap<String, String> resources = new TreeMap<>(request.resources());
        resources
                .keySet()
                .removeIf(name -> catalog.find(name)
                        .filter(resource -> resource.isHostLevel() && resource.isConsumable())
                        .isPresent());
        rebuilt.resources().forEach((name, value) -> {
            if (!name.equals("place")) {
                resources.put(name, value);
            }
        });
        return new Request(request.asked(), resources, rebuilt.chunks(), request.place());
    }

    /** The chunk as it was asked for, but with what the slots hold: part of it, or what {@code qrun -H} gave instead. */
    private List<Term> terms(List<Slot> slots) {
        int number = slots.get(0).chunk();
        Map<String, String> values = new LinkedHashMap<>();
        List<Term> own = number < asked.size() ? asked.get(number) : List.of();
        own.stream().filter(term -> !term.compares()).forEach(term -> values.put(term.resource(), term.value()));
        values.putIfAbsent("ncpus", "0");
        slots.forEach(slot -> held.amounts(slot).forEach(amount -> values.putIfAbsent(amount.resource(), "0")));
        Stream<Term> taken = values.entrySet().stream()
                .map(value -> new Term(value.getKey(), asHeld(value.getKey(), value.getValue(), slots)));
        return Stream.concat(taken, own.stream().filter(Term::compares)).toList();
    }

    private String asHeld(String name, String value, List<Slot> slots) {
        long total = held.total(name, slots);
        return catalog.find(name)
                .filter(resource ->
                        resource.isConsumedOnNodes() && resource.type().amount(value) != total)
                .map(resource -> resource.type().format(total))
                .orElse(value);
    }

    private static String describe(Chunk chunk) {
        return chunk.terms().stream()
                .map(term -> ":" + term.written())
                .collect(Collectors.joining("", Integer.toString(chunk.count()), ""));
    }
}
