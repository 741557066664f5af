package org.millrace.scheduler.supply;

import java.util.BitSet;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.request.Place;
import org.millrace.scheduler.ledger.Occupancy;
import org.millrace.scheduler.ledger.VnodeLoad;
import org.millrace.schemas.node.Node;

/** What the vnodes can give now. It follows the ledger one changed host at a time. */
public final class Vacancy implements Supply {
    private final Occupancy ledger;
    private final Capacity capacity;
    private final Topology topology;
    private final SortedMap<String, Levels> levels = new TreeMap<>();

    /** Vnodes that are up, not offline, not in maintenance, not about to change, and not held by an exclusive job. */
    private final BitSet open = new BitSet();

    private final BitSet busyVnodes = new BitSet();
    private final BitSet busyHosts = new BitSet();

    public Vacancy(Occupancy ledger, Capacity capacity) {
        this.ledger = ledger;
        this.capacity = capacity;
        this.topology = capacity.topology();
        for (int host = 0; host < topology.hostCount(); host++) {
            refresh(host);
        }
    }

    public VnodeLoad loadOf(int vnode) {
        return ledger.loadOf(topology.vnode(vnode).name());
    }

    /** Takes in what has changed in the ledger, whose layout must still be that of the topology. */
    public void catchUp() {
        for (String vnode : ledger.takeChangedVnodes()) {
            topology.numberOf(vnode).ifPresent(number -> refresh(topology.hostOf(number)));
        }
    }

    @Override
    public Topology topology() {
        return topology;
    }

    @Override
    public Levels levels(String resource) {
        return levels.computeIfAbsent(resource, this::read);
    }

    @Override
    public boolean admits(int vnode, Place.Sharing asked) {
        return open.get(vnode)
                && switch (topology.sharing(vnode).resolve(asked)) {
                    case DEFAULT, SHARED -> true;
                    case EXCL -> !busyVnodes.get(vnode);
                    case EXCLHOST -> !busyHosts.get(topology.hostOf(vnode));
                };
    }

    @Override
    public boolean mayChange(int vnode, Map<String, String> values) {
        return loadOf(vnode).isIdle();
    }

    private Levels read(String resource) {
        Levels read = new Levels(topology);
        for (int host = 0; host < topology.hostCount(); host++) {
            fill(resource, read, host);
        }
        return read;
    }

    private void refresh(int host) {
        boolean busy = false;
        boolean heldWhole = false;
        for (int vnode = topology.firstOf(host); vnode < topology.endOf(host); vnode++) {
            Node node = ledger.node(topology.vnode(vnode).name()).orElseThrow();
            VnodeLoad load = ledger.loadOf(node.name());
            open.set(
                    vnode,
                    node.up()
                            && !node.offline()
                            && !ledger.isLocked(node.name())
                            && !load.isInMaintenance()
                            && !load.isHeld(Place.Sharing.EXCL, topology.sharing(vnode)));
            busyVnodes.set(vnode, load.hasRunningJobs());
            busy |= load.hasRunningJobs();
            heldWhole |= load.isHeld(Place.Sharing.EXCLHOST, topology.sharing(vnode));
        }
        busyHosts.set(host, busy);
        if (heldWhole) {
            open.clear(topology.firstOf(host), topology.endOf(host));
        }
        levels.forEach((resource, free) -> fill(resource, free, host));
    }

    private void fill(String resource, Levels free, int host) {
        Levels whole = capacity.levels(resource);
        free.fill(
                host,
                vnode -> open.get(vnode)
                        ? whole.onVnode(vnode)
                                - ledger.loadOf(topology.vnode(vnode).name()).assigned(resource)
                        : 0);
    }
}
