package org.millrace.scheduler.supply;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.millrace.scheduler.ledger.VnodeSharing;
import org.millrace.schemas.node.Node;

/** The vnodes, numbered in the order that they are tried. Those of one host are adjacent, where its best one ranks. */
public final class Topology {
    private final List<Node> vnodes = new ArrayList<>();
    private final List<VnodeSharing> sharing = new ArrayList<>();
    private final Map<String, Integer> numbers = new HashMap<>();
    private final int[] hostOf;
    private final int[] firstOfHost;

    public Topology(Collection<Node> nodes, Comparator<Node> rank) {
        Collection<List<Node>> hosts = nodes.stream()
                .sorted(rank)
                .collect(Collectors.groupingBy(Node::host, LinkedHashMap::new, Collectors.toList()))
                .values();
        hostOf = new int[nodes.size()];
        firstOfHost = new int[hosts.size() + 1];
        int host = 0;
        for (List<Node> siblings : hosts) {
            for (Node vnode : siblings) {
                hostOf[vnodes.size()] = host;
                numbers.put(vnode.name(), vnodes.size());
                vnodes.add(vnode);
                sharing.add(VnodeSharing.of(vnode));
            }
            host++;
            firstOfHost[host] = vnodes.size();
        }
    }

    public int vnodeCount() {
        return vnodes.size();
    }

    public int hostCount() {
        return firstOfHost.length - 1;
    }

    /** Its description. Whether it is up, and its spool, may have changed since: the ledger knows. */
    public Node vnode(int number) {
        return vnodes.get(number);
    }

    public Optional<Integer> numberOf(String vnode) {
        return Optional.ofNullable(numbers.get(vnode));
    }

    public VnodeSharing sharing(int vnode) {
        return sharing.get(vnode);
    }

    public int hostOf(int vnode) {
        return hostOf[vnode];
    }

    public int firstOf(int host) {
        return firstOfHost[host];
    }

    /** One past the host's last vnode. */
    public int endOf(int host) {
        return firstOfHost[host + 1];
    }

    public BitSet hostsOf(BitSet someVnodes) {
        BitSet hosts = new BitSet();
        someVnodes.stream().forEach(vnode -> hosts.set(hostOf[vnode]));
        return hosts;
    }
}
