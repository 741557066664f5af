package org.millrace.tools.pbsimport;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.error.Spelling;
import org.millrace.model.resource.ValueType;

/** Sees to it that an import lets in nobody whom OpenPBS kept out. */
final class AccessRules {
    private static final Set<String> OTHER_THAN_LISTS =
            Set.of("managers", "operators", "flatuid", "query_other_jobs", "from_route_only");

    private final Findings findings;
    private final boolean hostsHaveDomains;

    /** @param serverHost as the cluster knows it, which shows how the site's hosts name themselves */
    AccessRules(String serverHost, Findings findings) {
        this.findings = findings;
        this.hostsHaveDomains = serverHost.contains(".");
    }

    /** For an attribute that Millrace lacks. One that looks like a misspelt access rule counts too. */
    static boolean isInForce(ObjectKind kind, Entry entry) {
        List<String> known =
                kind.attributes().names().stream().filter(AccessRules::isRule).toList();
        return isRule(entry.base())
                ? !entry.isFalse()
                : !Spelling.suggestion(entry.base(), known).isEmpty();
    }

    private static boolean isRule(String name) {
        return name.startsWith("acl") || name.startsWith("require_cred") || OTHER_THAN_LISTS.contains(name);
    }

    /** OpenPBS looks up a caller's full host name. Millrace takes the name that the host has for itself. */
    PrintedObject fitToHostNames(PrintedObject object) {
        List<Entry> entries = new ArrayList<>();
        for (Entry entry : object.entries()) {
            entries.add(entry);
            if (!hostsHaveDomains && isRule(entry.base())) {
                ValueType.items(entry.value()).stream()
                        .filter(item -> hasDomain(entry, item))
                        .flatMap(item -> forShortNames(object, entry, item))
                        .forEach(entries::add);
            }
        }
        return object.with(entries);
    }

    private Stream<Entry> forShortNames(PrintedObject object, Entry entry, String item) {
        String rule = object.title() + " " + entry.attribute() + " has " + item;
        String why = ", but this cluster's hosts seem to name themselves without a domain";
        String host = hostIn(entry, item);
        if (item.startsWith("-") && !host.startsWith("*")) {
            String shortened = item.substring(0, item.length() - host.length() + host.indexOf('.'));
            findings.warn(rule, entry.place(), rule + why + ", so it gets " + shortened + " too");
            return Stream.of(
                    new Entry(entry.place(), new Setting(entry.attribute(), Setting.Operation.ADD, shortened)));
        }
        if (item.startsWith("-") && admitsShortNames(object, entry)) {
            findings.fault(
                    entry.place(), rule + why + ", so Millrace cannot honour it; list those hosts by their own names");
        } else {
            findings.warn("hosts with domains", entry.place(), rule + why + ", and such an entry does not match them");
        }
        return Stream.empty();
    }

    private static boolean admitsShortNames(PrintedObject object, Entry list) {
        return object.entries().stream()
                .filter(entry -> entry.sets(list.attribute()))
                .flatMap(entry -> ValueType.items(entry.value()).stream())
                .anyMatch(item -> !item.startsWith("-") && !hasDomain(list, item));
    }

    private static boolean hasDomain(Entry list, String item) {
        return hostIn(list, item).contains(".");
    }

    /** Empty if the item names none. */
    private static String hostIn(Entry list, String item) {
        return list.base().endsWith("_hosts") ? item.replaceFirst("^[+-]", "") : item.replaceFirst("^[^@]*@?", "");
    }
}
