package org.millrace.tools.pbsimport;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.millrace.model.config.ObjectKind;

/** Puts a printed vnode in Millrace's terms, where a host has one name and most states are not settings. */
final class NodeFitting {
    static final String MOM = "Mom";
    static final String STATE = "state";
    static final String OFFLINE = "offline";

    private static final String HOST = "resources_available.host";

    private final Set<String> vnodes;
    private final ClusterNow cluster;
    private final Findings findings;

    /** @param vnodes the names of all in the input */
    NodeFitting(Set<String> vnodes, ClusterNow cluster, Findings findings) {
        this.vnodes = vnodes;
        this.cluster = cluster;
        this.findings = findings;
    }

    PrintedObject fit(PrintedObject node) {
        String host = hostOf(node);
        node.last(HOST)
                .filter(printed -> !printed.value().equals(host))
                .ifPresent(printed -> findings.warn(
                        HOST,
                        printed.place(),
                        "skipped " + node.title() + " " + HOST + ": it is always the name of the agent, " + host));
        List<Entry> entries = new ArrayList<>(List.of(Entry.set(node.place(), MOM, host)));
        for (Entry entry : node.entries()) {
            if (entry.sets(STATE) && entry.value().contains(OFFLINE)) {
                entries.add(Entry.set(entry.place(), STATE, OFFLINE));
            } else if (!entry.sets(STATE) && !entry.sets(MOM) && !entry.sets(HOST)) {
                entries.add(entry);
            }
        }
        return node.with(entries);
    }

    /** An agent brings a vnode of its own name. Were that not the printed one, the host's CPUs would count twice. */
    private String hostOf(PrintedObject node) {
        Optional<String> printed = node.last(MOM)
                .or(() -> node.last(HOST).filter(entry -> !entry.value().equals(shortName(node.name()))))
                .map(Entry::value);
        String mom = printed.orElse(node.name().replaceFirst("\\[.*", ""));
        Optional<String> existing = cluster.value(ObjectKind.NODE, node.name(), MOM);
        if (existing.isPresent()) {
            if (!shortName(existing.get()).equals(shortName(mom))) {
                findings.fault(
                        node.place(),
                        node.title() + " is on host " + existing.get() + " here, not on " + mom + "; delete it first");
            }
            return existing.get();
        }
        if (vnodes.contains(mom) || !vnodes.contains(shortName(mom))) {
            return mom;
        }
        findings.warn(
                MOM,
                node.place(),
                node.title() + " is on host " + shortName(mom) + ", not " + mom
                        + "; if `hostname` prints the long name, put host = " + shortName(mom) + " in its agent.conf");
        return shortName(mom);
    }

    private static String shortName(String host) {
        return host.replaceFirst("\\..*", "");
    }
}
