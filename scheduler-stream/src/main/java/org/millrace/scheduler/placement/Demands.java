package org.millrace.scheduler.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.millrace.model.provision.AskedValues;
import org.millrace.model.request.Chunk;
import org.millrace.model.request.Place;
import org.millrace.model.request.Request;
import org.millrace.model.request.Term;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.filter.Compares;
import org.millrace.scheduler.filter.Constraint;
import org.millrace.scheduler.filter.HasValue;
import org.millrace.scheduler.filter.ListsValue;
import org.millrace.scheduler.filter.QueueTie;
import org.millrace.scheduler.memo.Memo;
import org.millrace.scheduler.provision.ChangeRules;
import org.millrace.scheduler.provision.Wish;
import org.millrace.scheduler.supply.Capacity;
import org.millrace.scheduler.supply.Levels;
import org.millrace.scheduler.supply.Topology;
import org.millrace.schemas.scheduler.Allocation;

/** Turns requests into demands: reads their text, and filters the vnodes once for each set of constraints. */
final class Demands {
    /** These describe a chunk's processes. No vnode has to offer them. */
    private static final Set<String> PROCESS_COUNTS = Set.of("mpiprocs", "ompthreads");

    /** All that a demand is made from. */
    record Source(QueueTie tie, List<Chunk> chunks, Place place) {}

    private record Stock(List<Constraint> constraints, String resource) {}

    private final Capacity capacity;
    private final Topology topology;
    private final ResourceCatalog catalog;
    private final Predicate<String> isChecked;
    private final Set<String> queuesWithVnodes;
    private final Memo<List<Constraint>, Shape.Eligible> eligible = new Memo<>(this::filter);
    private final Memo<Stock, Double> stocks = new Memo<>(this::capacityOf);

    private final ChangeRules changeRules;
    private final Memo<SortedMap<String, String>, Wish> wishes;

    Demands(Capacity capacity, ChangeRules changeRules, Predicate<String> isChecked) {
        this.changeRules = changeRules;
        this.wishes = new Memo<>(values -> Wish.of(values, capacity.topology(), changeRules));
        this.isChecked = isChecked;
        this.capacity = capacity;
        this.topology = capacity.topology();
        this.catalog = changeRules.catalog();
        queuesWithVnodes = IntStream.range(0, topology.vnodeCount())
                .mapToObj(vnode -> QueueTie.queueOf(topology.vnode(vnode)))
                .collect(Collectors.toSet());
    }

    Source sourceOf(String queue, Request request) {
        QueueTie tie = new QueueTie(queuesWithVnodes.contains(queue) ? queue : "");
        return new Source(tie, request.chunks(), request.place());
    }

    Demand read(Source source) {
        List<Demand.Chunks> inOrder = new ArrayList<>();
        Map<List<Term>, Shape> shapes = new HashMap<>();
        Function<List<Term>, Shape> shapeOf = terms -> shapes.computeIfAbsent(terms, same -> shape(source.tie(), same));
        int number = 0;
        for (Chunk chunk : source.chunks()) {
            int end = number + chunk.count();
            List<Term> later = chunk.terms().stream()
                    .filter(term -> !isForFirstChunkOnly(term))
                    .toList();
            if (number == 0 && later.size() < chunk.terms().size()) {
                inOrder.add(new Demand.Chunks(0, 1, shapeOf.apply(chunk.terms())));
                number++;
            }
            if (number < end) {
                inOrder.add(new Demand.Chunks(number, end - number, shapeOf.apply(later)));
            }
            number = end;
        }
        return new Demand(
                inOrder,
                hardestFirst(inOrder),
                totals(inOrder),
                source.place(),
                AskedValues.anyIn(source.chunks(), catalog) ? changeRules : null);
    }

    private boolean isForFirstChunkOnly(Term term) {
        return catalog.find(term.resource())
                .filter(resource -> resource.has('f') && !resource.has('n'))
                .isPresent();
    }

    private Shape shape(QueueTie tie, List<Term> terms) {
        List<Allocation.Amount> amounts = new ArrayList<>();
        List<Constraint> constraints = new ArrayList<>(List.of(tie));
        SortedMap<String, String> values = AskedValues.of(terms, catalog);
        values.forEach((resource, value) -> constraints.add(new ListsValue(resource, value)));
        for (Term term : terms) {
            if (values.containsKey(term.resource()) || !isChecked.test(term.resource())) {
                continue;
            }
            Optional<ResourceDef> resource = catalog.find(term.resource());
            ValueType type = resource.map(ResourceDef::type).orElse(ValueType.STRING);
            if (term.compares()) {
                constraints.add(new Compares(term.resource(), type, term.operator(), term.value()));
            } else if (resource.filter(ResourceDef::isConsumedOnNodes).isPresent()) {
                long amount = Math.max(0, type.amount(term.value()));
                amounts.add(new Allocation.Amount(term.resource(), amount, type.format(amount)));
            } else if (!PROCESS_COUNTS.contains(term.resource())) {
                constraints.add(new HasValue(term.resource(), type, term.value()));
            }
        }
        return new Shape(
                List.copyOf(amounts), eligible.get(constraints), values.isEmpty() ? Wish.NONE : wishes.get(values));
    }

    /** Applies the last constraint to what the others leave, which many requests have in common. */
    private Shape.Eligible filter(List<Constraint> constraints) {
        BitSet vnodes = new BitSet();
        if (constraints.isEmpty()) {
            vnodes.set(0, topology.vnodeCount());
        } else {
            int last = constraints.size() - 1;
            Constraint constraint = constraints.get(last);
            eligible.get(List.copyOf(constraints.subList(0, last))).vnodes().stream()
                    .filter(vnode -> constraint.accepts(topology.vnode(vnode)))
                    .forEach(vnodes::set);
        }
        return new Shape.Eligible(constraints, vnodes, topology.hostsOf(vnodes));
    }

    private List<Demand.Chunks> hardestFirst(List<Demand.Chunks> inOrder) {
        if (inOrder.size() == 1) {
            return inOrder;
        }
        Map<Shape, Double> ease = new HashMap<>();
        List<Demand.Chunks> sorted = inOrder.stream()
                .sorted(Comparator.comparingDouble(chunks -> ease.computeIfAbsent(chunks.shape(), this::timesHeld)))
                .toList();
        return sorted.equals(inOrder) ? inOrder : sorted;
    }

    /** Roughly how many chunks of this shape its vnodes could hold. */
    private double timesHeld(Shape shape) {
        return shape.amounts().stream()
                .filter(need -> need.amount() > 0)
                .mapToDouble(
                        need -> stocks.get(new Stock(shape.eligible().constraints(), need.resource())) / need.amount())
                .min()
                .orElse(Double.MAX_VALUE);
    }

    private double capacityOf(Stock stock) {
        return eligible.get(stock.constraints()).vnodes().stream()
                .mapToDouble(capacity.levels(stock.resource())::onVnode)
                .sum();
    }

    private static Map<String, Long> totals(List<Demand.Chunks> all) {
        Map<String, Long> totals = new LinkedHashMap<>();
        for (Demand.Chunks chunks : all) {
            for (Allocation.Amount need : chunks.shape().amounts()) {
                totals.merge(need.resource(), Levels.product(need.amount(), chunks.count()), Levels::sum);
            }
        }
        totals.values().removeIf(total -> total == 0);
        return totals;
    }
}
