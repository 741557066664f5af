package org.millrace.scheduler.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.millrace.model.request.Place;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.filter.Constraint;
import org.millrace.scheduler.supply.Capacity;
import org.millrace.scheduler.supply.Levels;
import org.millrace.scheduler.supply.Supply;
import org.millrace.scheduler.supply.Topology;
import org.millrace.scheduler.supply.Vacancy;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.WaitReason;
import org.millrace.schemas.scheduler.WaitReason.Exclusion;
import org.millrace.schemas.scheduler.WaitReason.Figures;
import org.millrace.schemas.scheduler.WaitReason.Rule;

/** Says what a demand that found no vnodes lacks. Its checks go from the plainest cause to the least plain. */
final class Diagnosis {
    private final Demand demand;
    private final Capacity capacity;
    private final Vacancy vacancy;
    private final Topology topology;
    private final boolean never;

    /** The vnodes that suit at least one chunk. */
    private final BitSet suitable = new BitSet();

    /** How many chunks there are of each shape. */
    private final Map<Shape, Integer> shapes = new LinkedHashMap<>();

    /** @param never the demand would not fit an idle cluster either */
    Diagnosis(Demand demand, Capacity capacity, Vacancy vacancy, boolean never) {
        this.demand = demand;
        this.capacity = capacity;
        this.vacancy = vacancy;
        this.topology = capacity.topology();
        this.never = never;
        demand.inOrder().forEach(chunks -> shapes.merge(chunks.shape(), chunks.count(), Integer::sum));
        shapes.keySet().forEach(shape -> suitable.or(shape.eligible().vnodes()));
    }

    WaitReason reason() {
        if (never) {
            return forAnyShape(this::unmetConstraint)
                    .or(() -> forAnyShape(this::tooLargeForAnyHost))
                    .or(this::tooLargeToPack)
                    .or(this::tooLargeInAll)
                    .or(this::tooFewNodes)
                    .or(() -> forAnyShape(this::tooFragmented))
                    .orElseGet(() -> about(Rule.TOO_FEW_NODES, "", Figures.NONE));
        }
        if (suitable.stream()
                .noneMatch(vnode -> vacancy.admits(vnode, demand.place().sharing()))) {
            return about(Rule.NO_FREE_NODES, "", Figures.NONE);
        }
        return tooLargeInAll()
                .or(() -> forAnyShape(this::tooLargeForAnyHost))
                .or(this::tooLargeToPack)
                .or(this::tooFewNodes)
                .or(() -> forAnyShape(this::tooFragmented))
                .orElseGet(() -> about(Rule.NO_FREE_NODES, "", Figures.NONE));
    }

    private Optional<WaitReason> forAnyShape(Function<Shape, Optional<WaitReason>> check) {
        return shapes.keySet().stream()
                .flatMap(shape -> check.apply(shape).stream())
                .findFirst();
    }

    private Optional<WaitReason> unmetConstraint(Shape shape) {
        if (!shape.eligible().vnodes().isEmpty() || topology.vnodeCount() == 0) {
            return Optional.empty();
        }
        List<Node> left = allVnodes();
        for (Constraint constraint : shape.eligible().constraints()) {
            List<Node> accepted = left.stream().filter(constraint::accepts).toList();
            if (accepted.isEmpty()) {
                return Optional.of(about(shape, Rule.NODE_RESOURCE, constraint.name(), constraint.contrast(left)));
            }
            left = accepted;
        }
        return Optional.empty();
    }

    private Optional<WaitReason> tooLargeForAnyHost(Shape shape) {
        return shape.amounts().stream()
                .flatMap(need ->
                        shortage(
                                shape,
                                need.resource(),
                                need.amount(),
                                shape.eligible().vnodes(),
                                Diagnosis::most)
                                .stream())
                .findFirst();
    }

    private Optional<WaitReason> tooLargeToPack() {
        boolean packed = demand.place().arrangement() == Place.Arrangement.PACK;
        return packed ? shortageOfTotals(Diagnosis::most) : Optional.empty();
    }

    private Optional<WaitReason> tooLargeInAll() {
        return shortageOfTotals(onHosts -> onHosts.reduce(0, Levels::sum));
    }

    /** Counts only what makes up whole chunks on each host. */
    private Optional<WaitReason> tooFragmented(Shape shape) {
        long perHost = demand.place().arrangement() == Place.Arrangement.SCATTER ? 1 : Long.MAX_VALUE;
        return shape.amounts().stream()
                .filter(need -> need.amount() > 0)
                .flatMap(need -> shortage(
                        shape,
                        need.resource(),
                        Levels.product(need.amount(), shapes.getOrDefault(shape, 0)),
                        shape.eligible().vnodes(),
                        onHosts -> onHosts.map(amount -> Math.min(perHost, amount / need.amount()) * need.amount())
                                .reduce(0, Levels::sum))
                        .stream())
                .findFirst();
    }

    private Optional<WaitReason> tooFewNodes() {
        Place.Arrangement arrangement = demand.place().arrangement();
        if (arrangement != Place.Arrangement.SCATTER && arrangement != Place.Arrangement.VSCATTER) {
            return Optional.empty();
        }
        ToIntFunction<BitSet> count =
                vnodes -> (arrangement == Place.Arrangement.SCATTER ? topology.hostsOf(vnodes) : vnodes).cardinality();
        int free = count.applyAsInt(admitted(suitable, vacancy));
        int total = count.applyAsInt(suitable);
        if (demand.chunkCount() <= (never ? total : free)) {
            return Optional.empty();
        }
        Figures figures = Figures.of(ValueType.LONG, demand.chunkCount(), free, total);
        return Optional.of(about(never ? Rule.TOO_FEW_NODES : Rule.NO_FREE_NODES, "", figures));
    }

    private Optional<WaitReason> shortageOfTotals(Function<LongStream, Long> measure) {
        return demand.totals().entrySet().stream()
                .flatMap(
                        total -> shortage(hardestShape(), total.getKey(), total.getValue(), suitable, measure).stream())
                .findFirst();
    }

    /** @param measure turns what each host has into the amount on offer */
    private Optional<WaitReason> shortage(
            Shape shape, String resource, long asked, BitSet vnodes, Function<LongStream, Long> measure) {
        long offered = measure.apply(onHosts(never ? capacity : vacancy, resource, vnodes));
        if (asked <= offered) {
            return Optional.empty();
        }
        long free = measure.apply(onHosts(vacancy, resource, vnodes));
        long total = measure.apply(onHosts(capacity, resource, vnodes));
        Figures figures = Figures.of(capacity.typeOf(resource), asked, free, total);
        return Optional.of(about(shape, Rule.NODE_RESOURCE, resource, figures));
    }

    private static long most(LongStream onHosts) {
        return onHosts.max().orElse(0);
    }

    private LongStream onHosts(Supply supply, String resource, BitSet vnodes) {
        Levels levels = supply.levels(resource);
        long[] byHost = new long[topology.hostCount()];
        for (int vnode = vnodes.nextSetBit(0); vnode >= 0; vnode = vnodes.nextSetBit(vnode + 1)) {
            long amount = levels.onVnode(vnode);
            if (amount > 0 && supply.admits(vnode, demand.place().sharing())) {
                int host = topology.hostOf(vnode);
                byHost[host] = Levels.sum(byHost[host], amount);
            }
        }
        return Arrays.stream(byHost);
    }

    private BitSet admitted(BitSet vnodes, Supply supply) {
        BitSet admitted = new BitSet();
        vnodes.stream()
                .filter(vnode -> supply.admits(vnode, demand.place().sharing()))
                .forEach(admitted::set);
        return admitted;
    }

    private Shape hardestShape() {
        return demand.hardestFirst().get(0).shape();
    }

    private WaitReason about(Rule rule, String resource, Figures figures) {
        return about(hardestShape(), rule, resource, figures);
    }

    private WaitReason about(Shape shape, Rule rule, String resource, Figures figures) {
        return new WaitReason(rule, never, "", "", resource, figures, exclusions(shape));
    }

    /** Puts the vnodes through each test of one chunk in turn, and counts those that drop out. */
    private List<Exclusion> exclusions(Shape shape) {
        Supply supply = never ? capacity : vacancy;
        BitSet left = new BitSet();
        left.set(0, topology.vnodeCount());
        List<Exclusion> exclusions = new ArrayList<>();
        for (Constraint constraint : shape.eligible().constraints()) {
            exclusions.add(exclude(left, constraint.name(), vnode -> constraint.accepts(topology.vnode(vnode))));
        }
        exclusions.add(exclude(
                left, "state", vnode -> supply.admits(vnode, demand.place().sharing())));
        for (Allocation.Amount need : shape.amounts()) {
            long[] byHost = onHosts(supply, need.resource(), left).toArray();
            exclusions.add(exclude(left, need.resource(), vnode -> byHost[topology.hostOf(vnode)] >= need.amount()));
        }
        return exclusions.stream().filter(exclusion -> exclusion.vnodes() > 0).toList();
    }

    private static Exclusion exclude(BitSet left, String constraint, IntPredicate passes) {
        int before = left.cardinality();
        for (int vnode = left.nextSetBit(0); vnode >= 0; vnode = left.nextSetBit(vnode + 1)) {
            left.set(vnode, passes.test(vnode));
        }
        return new Exclusion(constraint, before - left.cardinality());
    }

    private List<Node> allVnodes() {
        return IntStream.range(0, topology.vnodeCount())
                .mapToObj(topology::vnode)
                .toList();
    }
}
