package org.millrace.scheduler.preemption;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.millrace.scheduler.placement.Pick;

/**
 * Finds the shortest run of targets, from the first, whose preemption lets a job start, and then spares every one of
 * those that the job can do without. A search that fails leaves the next one little to do.
 */
final class VictimSearch {
    /** What a job needs in order to start. */
    interface Needs {
        /** Limits and pools. */
        boolean areAllowedIn(Clearing clearing);

        Optional<List<Pick>> vnodesIn(Clearing clearing);
    }

    record Found(List<Target> victims, List<Pick> picks) {}

    private final List<Target> targets;
    private final Clearing clearing;

    /** How many of the targets the clearing takes as preempted. */
    private int taken;

    VictimSearch(List<Target> targets, Clearing clearing) {
        this.targets = targets;
        this.clearing = clearing;
    }

    List<Target> targets() {
        return targets;
    }

    /** Once it has found a set, this search is used up. */
    Optional<Found> find(Needs needs) {
        int tooFew = 0;
        int enough = Math.max(1, taken);
        while (enough > targets.size() || !suffice(enough, needs)) {
            if (enough >= targets.size()) {
                return Optional.empty();
            }
            tooFew = enough;
            enough = Math.min(2 * enough, targets.size());
        }
        while (enough - tooFew > 1) {
            int middle = (tooFew + enough) >>> 1;
            if (suffice(middle, needs)) {
                enough = middle;
            } else {
                tooFew = middle;
            }
        }
        take(enough);
        return prune(needs);
    }

    private boolean suffice(int count, Needs needs) {
        take(count);
        return starts(needs);
    }

    private boolean starts(Needs needs) {
        return needs.areAllowedIn(clearing) && needs.vnodesIn(clearing).isPresent();
    }

    private void take(int count) {
        while (taken < count) {
            clearing.preempt(targets.get(taken++));
        }
        while (taken > count) {
            clearing.putBack(targets.get(--taken));
        }
    }

    /** Those on other hosts can matter only to limits and pools, so most are spared at one stroke. */
    private Optional<Found> prune(Needs needs) {
        Set<String> hosts = needs.vnodesIn(clearing).orElseThrow().stream()
                .map(pick -> pick.vnode().host())
                .collect(Collectors.toSet());
        List<Target> near = new ArrayList<>();
        List<Target> far = new ArrayList<>();
        for (Target target : targets.subList(0, taken)) {
            boolean isNear =
                    target.holding().allocation().slots().stream().anyMatch(slot -> hosts.contains(slot.host()));
            (isNear ? near : far).add(target);
        }
        List<Target> needed = new ArrayList<>();
        spare(far, needs, needed);
        for (int index = near.size() - 1; index >= 0; index--) {
            spare(near.subList(index, index + 1), needs, needed);
        }
        Collections.reverse(needed);
        return needs.vnodesIn(clearing).filter(picks -> !needed.isEmpty()).map(picks -> new Found(needed, picks));
    }

    /** Puts back all that it can, from the last, and adds the rest to those that are needed. */
    private void spare(List<Target> some, Needs needs, List<Target> needed) {
        some.forEach(clearing::putBack);
        if (some.isEmpty() || starts(needs)) {
            return;
        }
        some.forEach(clearing::preempt);
        if (some.size() == 1) {
            needed.addAll(some);
        } else {
            spare(some.subList(some.size() / 2, some.size()), needs, needed);
            spare(some.subList(0, some.size() / 2), needs, needed);
        }
    }
}
