package org.millrace.tools.pbsimport;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.Setting;
import org.millrace.model.error.Spelling;
import org.millrace.model.resource.ForeignResources;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ValueType;

/** Sorts out the settings that have no meaning in Millrace. */
final class Meanings {
    /** Attributes that cannot be turned off, with what Millrace does. */
    private static final Map<String, String> ALWAYS_ON = Map.of(
            "queue route_held_jobs", "held jobs are always routed",
            "queue route_waiting_jobs", "waiting jobs are always routed",
            "node resv_enable", "reservations may use every node");

    private final Findings findings;

    Meanings(Findings findings) {
        this.findings = findings;
    }

    PrintedObject meaningfulPart(PrintedObject object, ResourceCatalog resources) {
        List<Entry> kept = new ArrayList<>();
        Set<String> skipped = new HashSet<>();
        Set<String> begun = new HashSet<>();
        for (Entry entry : object.entries()) {
            Optional<AttributeDef> row = object.kind().attributes().find(entry.attribute());
            Optional<String> lack = lack(object, entry, resources);
            if (row.isEmpty() && AccessRules.isInForce(object.kind(), entry)) {
                findings.fault(
                        entry.place(),
                        object.title() + " " + entry.attribute()
                                + " is an access rule that Millrace cannot honour; remove the line to go without it");
            } else if (lack.isPresent()) {
                if (skipped.add(entry.attribute())) {
                    findings.warn(
                            object.kind() + " " + entry.attribute(),
                            entry.place(),
                            "skipped " + object.title() + " " + entry.attribute() + ": " + lack.get());
                }
            } else if (begun.add(entry.attribute()) && isStep(entry, row.orElseThrow())) {
                findings.fault(
                        entry.place(),
                        "write " + entry.attribute() + " with =, so that importing twice equals importing once");
            } else {
                kept.add(entry);
            }
        }
        return object.with(kept);
    }

    private static boolean isStep(Entry first, AttributeDef row) {
        return first.setting().operation() == Setting.Operation.ADD
                && !row.holdsLimits()
                && row.type() != ValueType.STRING_ARRAY;
    }

    private static Optional<String> lack(PrintedObject object, Entry entry, ResourceCatalog resources) {
        AttributeTable table = object.kind().attributes();
        Optional<AttributeDef> row = table.find(entry.attribute());
        String resource = AttributeTable.partOf(entry.attribute());
        if (row.isEmpty()) {
            String nearest = Spelling.suggestion(entry.base(), table.names());
            return Optional.of("Millrace has no such setting" + (nearest.isEmpty() ? "" : "; " + nearest));
        }
        if (row.get().isReadOnly()) {
            return Optional.of("it cannot be set in Millrace");
        }
        if (ForeignResources.include(resource) && resources.find(resource).isEmpty()) {
            return Optional.of("Millrace has no resource " + resource);
        }
        return Optional.ofNullable(ALWAYS_ON.get(table.noun() + " " + entry.base()))
                .filter(always -> entry.isFalse());
    }
}
