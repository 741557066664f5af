package org.millrace.tools.pbs.qmgr;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.ObjectKind;

/**
 * The kinds of object that qmgr manages. An abbreviation means the first one that it begins. Their attributes come from
 * the attribute tables.
 */
enum Kind {
    SERVER(ObjectKind.SERVER, "Set server attributes.", "server_host"),
    QUEUE(ObjectKind.QUEUE, "Create queues and set their attributes."),
    NODE(ObjectKind.NODE, "Create nodes and set their properties."),
    RESOURCE(ObjectKind.RESOURCE, "Create resources and set their properties."),
    HOOK(ObjectKind.HOOK, "Create hooks and set their properties."),
    SCHED(ObjectKind.SCHED, "Create scheds and set their attributes."),
    POLICY(ObjectKind.POLICY, "Create policies and set their attributes."),
    TIME_WINDOW(ObjectKind.TIME_WINDOW, "Create time windows and set their attributes.");

    final ObjectKind objectKind;
    /** The comment above what {@code print} writes. */
    final String heading;

    private final String ownToCluster;

    Kind(ObjectKind objectKind, String heading) {
        this(objectKind, heading, "");
    }

    /** @param ownToCluster an attribute that would be wrong in any other cluster, so that {@code print} leaves it out */
    Kind(ObjectKind objectKind, String heading, String ownToCluster) {
        this.objectKind = objectKind;
        this.heading = heading;
        this.ownToCluster = ownToCluster;
    }

    /** Takes plurals too. */
    static Optional<Kind> abbreviatedBy(String typed) {
        return Arrays.stream(values())
                .filter(kind -> Action.abbreviates(typed, kind.word()) || Action.abbreviates(typed, kind.plural()))
                .findFirst();
    }

    static List<String> words() {
        return Arrays.stream(values()).map(Kind::word).toList();
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    String plural() {
        return this == POLICY ? "policies" : word() + "s";
    }

    String title() {
        return name().charAt(0) + word().substring(1);
    }

    AttributeTable table() {
        return objectKind.attributes();
    }

    boolean isCopiedByPrint(AttributeDef attribute) {
        return !attribute.isReadOnly() && !attribute.name().equals(ownToCluster);
    }
}
