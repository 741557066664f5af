package org.millrace.scheduler.supply;

import java.util.BitSet;
import java.util.function.IntToLongFunction;

/** How much of one consumable each vnode and each host can give. */
public final class Levels {
    private static final long UNKNOWN = -1;

    private final Topology topology;
    private final long[] byVnode;
    private final long[] byHost;

    /** The hosts that have any, so that full ones are never looked at. */
    private final BitSet stocked = new BitSet();

    private long total = UNKNOWN;

    /** With nothing anywhere. */
    public Levels(Topology topology) {
        this.topology = topology;
        byVnode = new long[topology.vnodeCount()];
        byHost = new long[topology.hostCount()];
    }

    /** Adds two amounts that are not negative, stopping at the largest number. */
    public static long sum(long left, long right) {
        return left + right < 0 ? Long.MAX_VALUE : left + right;
    }

    /** Multiplies an amount that is not negative, stopping at the largest number. */
    public static long product(long amount, long times) {
        return times != 0 && amount > Long.MAX_VALUE / times ? Long.MAX_VALUE : amount * times;
    }

    public long onVnode(int vnode) {
        return byVnode[vnode];
    }

    public boolean isExhausted() {
        return stocked.isEmpty();
    }

    public long total() {
        if (total == UNKNOWN) {
            total = 0;
            for (long amount : byHost) {
                total = sum(total, amount);
            }
        }
        return total;
    }

    /** The first host from this one on that has so much, which is more than zero; or -1. */
    public int nextHostWith(long amount, int from) {
        int host = stocked.nextSetBit(from);
        while (host >= 0 && byHost[host] < amount) {
            host = stocked.nextSetBit(host + 1);
        }
        return host;
    }

    public Levels copy() {
        Levels copy = new Levels(topology);
        System.arraycopy(byVnode, 0, copy.byVnode, 0, byVnode.length);
        System.arraycopy(byHost, 0, copy.byHost, 0, byHost.length);
        copy.stocked.or(stocked);
        return copy;
    }

    /** Only for the supply that made these levels. */
    public void fill(int host, IntToLongFunction amountOnVnode) {
        long onHost = 0;
        for (int vnode = topology.firstOf(host); vnode < topology.endOf(host); vnode++) {
            byVnode[vnode] = Math.max(0, amountOnVnode.applyAsLong(vnode));
            onHost = sum(onHost, byVnode[vnode]);
        }
        byHost[host] = onHost;
        stocked.set(host, onHost > 0);
        total = UNKNOWN;
    }
}
