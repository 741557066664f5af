package org.millrace.scheduler.provision;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.provision.AskedValues;
import org.millrace.model.provision.VnodeValues;
import org.millrace.model.request.Chunk;
import org.millrace.scheduler.placement.Pick;
import org.millrace.scheduler.policy.WaitComments;
import org.millrace.scheduler.supply.Supply;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.WaitReason;

/** The changes that one placement needs. */
public final class ChangePlan {
    private final ChangeRules rules;
    private final Map<String, Part> byVnode = new LinkedHashMap<>();
    private boolean contradictory;

    /** @param slot the first that is on the vnode */
    private record Part(Node vnode, int slot, SortedMap<String, String> values) {
        VnodeValues has() {
            return new VnodeValues(vnode.attributes());
        }

        SortedMap<String, String> lacking() {
            return has().lacking(values);
        }
    }

    /** @param picks {@code qrun -H} may give more chunks than the request has, and those ask for nothing */
    public ChangePlan(List<Chunk> chunks, List<Pick> picks, ChangeRules rules) {
        this.rules = rules;
        if (!AskedValues.anyIn(chunks, rules.catalog())) {
            return;
        }
        List<SortedMap<String, String>> asked = chunks.stream()
                .flatMap(chunk ->
                        Collections.nCopies(chunk.count(), AskedValues.of(chunk.terms(), rules.catalog())).stream())
                .toList();
        for (int slot = 0; slot < picks.size(); slot++) {
            Pick pick = picks.get(slot);
            if (pick.chunk() < asked.size()) {
                add(new Part(pick.vnode(), slot, new TreeMap<>()), asked.get(pick.chunk()));
            }
        }
    }

    private void add(Part fresh, Map<String, String> values) {
        Part part = byVnode.computeIfAbsent(fresh.vnode().name(), first -> fresh);
        values.forEach((resource, value) ->
                contradictory |= !value.equals(part.values().computeIfAbsent(resource, first -> value)));
    }

    /** The longest that any one vnode is expected to take. */
    public Duration time() {
        return Duration.ofSeconds(changing()
                .mapToLong(part -> rules.seconds(part.lacking().keySet()))
                .max()
                .orElse(0));
    }

    public Allocation addedTo(Allocation allocation) {
        if (changing().findAny().isEmpty()) {
            return allocation;
        }
        Map<SortedMap<String, String>, List<Integer>> slots = changing()
                .collect(Collectors.groupingBy(
                        Part::values, LinkedHashMap::new, Collectors.mapping(Part::slot, Collectors.toList())));
        List<Allocation.Target> targets = slots.entrySet().stream()
                .map(target -> new Allocation.Target(target.getKey(), List.copyOf(target.getValue())))
                .toList();
        return allocation.with(new Allocation.Provisioning(targets, time().toSeconds()));
    }

    /** For vnodes that an operator has named: why one of them does not suit its chunks, unless all do. */
    public Optional<String> fault(Supply supply) {
        if (contradictory) {
            return Optional.of("chunks with different values of one resource cannot share a vnode");
        }
        return byVnode.values().stream()
                .flatMap(part ->
                        fault(part, supply).map(fault -> "vnode " + part.vnode().name() + ": " + fault).stream())
                .findFirst();
    }

    private Optional<String> fault(Part part, Supply supply) {
        if (!part.has().listsAll(part.values())) {
            return Optional.of("its resources_available does not list all of " + part.values());
        }
        if (part.lacking().isEmpty()) {
            return Optional.empty();
        }
        int vnode = supply.topology().numberOf(part.vnode().name()).orElseThrow();
        return rules.obstacle(supply.topology(), vnode, part.lacking().keySet())
                .or(() -> Optional.of(WaitReason.Rule.PROVISION_CONFLICT)
                        .filter(rule -> !supply.mayChange(vnode, part.lacking())))
                .map(rule -> WaitComments.cause(WaitReason.of(rule)));
    }

    private Stream<Part> changing() {
        return byVnode.values().stream().filter(part -> !part.lacking().isEmpty());
    }
}
