package org.millrace.model.order;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** A share tree with the usage of its entities, and what follows for their order. */
public final class Shares {
    /** Nobody's usage is less, so that shares tell apart those who have run nothing. */
    public static final double LEAST_USAGE = 1;

    private final ShareTree tree;
    private final Map<String, Double> usage = new HashMap<>();
    private final List<String> unknown = new ArrayList<>();

    public Shares(ShareTree tree, SortedMap<String, Double> usageByEntity) {
        this.tree = tree;
        usageByEntity.forEach((entity, used) -> {
            charge(usage, entity, used);
            if (!tree.contains(entity)) {
                unknown.add(entity);
            }
        });
    }

    public ShareTree tree() {
        return tree;
    }

    /** The entities that have usage but are not in the tree, sorted. */
    public List<String> unknown() {
        return List.copyOf(unknown);
    }

    /** Adds to the sums of an entity and of all the groups above it. */
    public void charge(Map<String, Double> sums, String entity, double used) {
        for (String name = entity; !name.equals(ShareTree.ROOT); name = tree.parentOf(name)) {
            sums.merge(name, used, Double::sum);
        }
        sums.merge(ShareTree.ROOT, used, Double::sum);
    }

    /** A group's includes that of its members. */
    public double usage(String name) {
        return Math.max(LEAST_USAGE, usage.getOrDefault(name, 0.0));
    }

    /** Its part of the whole machine, from 0 to 1. */
    public double share(String name) {
        return name.equals(ShareTree.ROOT) ? 1 : partOfParent(name) * share(tree.parentOf(name));
    }

    /** Its part of all usage, drawn towards its parent's so that it also answers for its siblings. */
    public double treeUsage(String name) {
        double own = usage(name) / usage(ShareTree.ROOT);
        if (name.equals(ShareTree.ROOT) || tree.parentOf(name).equals(ShareTree.ROOT)) {
            return own;
        }
        return own + (treeUsage(tree.parentOf(name)) - own) * partOfParent(name);
    }

    /** From 1 down to 0, and 0.5 for an entity that has used exactly its share. */
    public double factor(String name) {
        double share = share(name);
        return share == 0 ? 0 : StrictMath.pow(2, -treeUsage(name) / share);
    }

    /**
     * Usage over share at each level from the top down; the entity whose list is lexically lower is more deserving.
     * Those without shares come last, the least used first.
     *
     * @param expected usage that is still to come, summed by {@link #charge}
     */
    public double[] debts(String entity, Map<String, Double> expected) {
        List<String> path = tree.pathTo(entity);
        double[] debts = new double[path.size()];
        for (int level = 0; level < debts.length; level++) {
            String name = path.get(level);
            double share = share(name);
            double used = usage(name) + expected.getOrDefault(name, 0.0);
            if (share == 0) {
                double[] shareless = Arrays.copyOf(debts, level + 2);
                shareless[level] = Double.POSITIVE_INFINITY;
                shareless[level + 1] = usage(entity) + expected.getOrDefault(entity, 0.0);
                return shareless;
            }
            debts[level] = used / share;
        }
        return debts;
    }

    private double partOfParent(String name) {
        return tree.member(name).map(tree::partOfParent).orElse(1.0 / Math.max(1, unknown.size()));
    }
}
