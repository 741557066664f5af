package org.millrace.tools.pbsimport;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsException;
import org.millrace.model.partition.Partitions;
import org.millrace.model.resource.ResourceCatalog;

/** Works out the changes of an import, and finds the line of each setting that the cluster would refuse. */
final class Planner {
    private static final int MOST_FAULTS_OF_AN_OBJECT = 10;

    private final List<PrintedObject> objects;
    private final ClusterNow cluster;
    private final Findings findings;
    private final Rehearsal rehearsal;
    private final NodeFitting nodes;
    private final AccessRules access;

    /** @param objects in an order in which they can be made */
    Planner(List<PrintedObject> objects, ClusterNow cluster, Findings findings) {
        this.objects = objects;
        this.cluster = cluster;
        this.findings = findings;
        rehearsal = Rehearsal.of(
                cluster.config(),
                objects.stream()
                        .flatMap(object -> object.last(Partitions.ATTRIBUTE).stream())
                        .map(Entry::value)
                        .distinct()
                        .toList());
        nodes = new NodeFitting(namesOf(ObjectKind.NODE), cluster, findings);
        access = new AccessRules(cluster.config().server().text("server_host").orElse(""), findings);
    }

    List<Change> plan() {
        List<Change> changes = new ArrayList<>();
        ResourceCatalog resources = cluster.config().resources();
        for (PrintedObject printed : objects) {
            Optional<Change> change = fit(new Meanings(findings).meaningfulPart(printed, resources))
                    .flatMap(this::rehearse);
            change.ifPresent(changes::add);
            if (printed.kind() == ObjectKind.RESOURCE) {
                resources = rehearsal.config().resources();
            }
        }
        warnOfOtherQueues();
        return changes;
    }

    private Optional<PrintedObject> fit(PrintedObject object) {
        return switch (object.kind()) {
            case NODE -> Optional.of(nodes.fit(object));
            case HOOK -> new HookFitting(findings).fit(object);
            case SERVER, QUEUE -> Optional.of(access.fitToHostNames(object));
            default -> Optional.of(object);
        };
    }

    /** Goes on without each refused setting, so that one run reports them all and later objects find this one. */
    private Optional<Change> rehearse(PrintedObject object) {
        List<Entry> entries = new ArrayList<>(object.entries());
        for (int faults = 0; faults < MOST_FAULTS_OF_AN_OBJECT; faults++) {
            if (refusalOf(object, entries).isEmpty()) {
                Change change = Change.of(object.with(entries), cluster);
                rehearsal.make(change.forward());
                return Optional.of(change);
            }
            int count = shortestRefused(object, entries);
            String reason = Findings.describe(
                    refusalOf(object, entries.subList(0, count)).orElseThrow());
            Place place =
                    count == 0 ? object.place() : entries.remove(count - 1).place();
            if (object.kind() == ObjectKind.HOOK && HookFitting.isDisabled(object)) {
                findings.warn(object.title(), place, "skipped " + object.title() + ", which is disabled: " + reason);
                break;
            }
            findings.fault(place, object.title() + ": " + reason);
            if (count == 0) {
                break;
            }
        }
        return Optional.empty();
    }

    /** How many of the entries, all of which are refused, it takes to be refused. */
    private int shortestRefused(PrintedObject object, List<Entry> entries) {
        int accepted = -1;
        int refused = entries.size();
        while (refused - accepted > 1) {
            int middle = (accepted + refused) / 2;
            if (refusalOf(object, entries.subList(0, middle)).isPresent()) {
                refused = middle;
            } else {
                accepted = middle;
            }
        }
        return refused;
    }

    private Optional<PbsException> refusalOf(PrintedObject object, List<Entry> entries) {
        return rehearsal.refusalOf(Change.of(object.with(entries), cluster).forward());
    }

    /** A new cluster's {@code workq} would be a way around the site's own queues. */
    private void warnOfOtherQueues() {
        Set<String> printed = namesOf(ObjectKind.QUEUE);
        for (ConfigObject queue : cluster.config().all(ObjectKind.QUEUE)) {
            if (!printed.isEmpty() && !printed.contains(queue.name()) && queue.flag("enabled")) {
                findings.warn(queue.title() + " is not in the input, and stays open; to remove it: qmgr -c 'delete "
                        + queue.title() + "'");
            }
        }
    }

    private Set<String> namesOf(ObjectKind kind) {
        return objects.stream()
                .filter(object -> object.kind() == kind)
                .map(PrintedObject::name)
                .collect(Collectors.toSet());
    }
}
