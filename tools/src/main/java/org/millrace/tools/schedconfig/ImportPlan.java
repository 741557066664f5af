package org.millrace.tools.schedconfig;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Status;
import org.millrace.tools.schedconfig.SchedConfigFile.Period;

/**
 * The changes that give a sched what its files say. The policies and windows that it names after the sched are
 * rewritten whole, and the sched keeps whatever the files do not mention.
 */
final class ImportPlan {
    private static final List<Period> PERIODS = List.of(Period.PRIME, Period.NON_PRIME);

    private final String sched;
    private final SchedFiles files;
    private final Function<ObjectKind, List<Status>> existing;
    private final List<Call.Manage> changes = new ArrayList<>();

    private ImportPlan(String sched, SchedFiles files, Function<ObjectKind, List<Status>> cluster) {
        Map<ObjectKind, List<Status>> known = new EnumMap<>(ObjectKind.class);
        this.sched = sched;
        this.files = files;
        this.existing = kind -> known.computeIfAbsent(kind, cluster);
    }

    /** @param cluster gives the objects that there are now */
    static List<Call.Manage> of(String sched, SchedFiles files, Function<ObjectKind, List<Status>> cluster) {
        return new ImportPlan(sched, files, cluster).plan();
    }

    private List<Call.Manage> plan() {
        List<Setting> own = settings(files.config().settings(Period.ALL));
        boolean hasPolicies = PERIODS.stream()
                .anyMatch(period -> !files.config().settings(period).isEmpty()
                        || find(ObjectKind.POLICY, nameOf(period)).isPresent());
        boolean hasQueues =
                PERIODS.stream().anyMatch(period -> !queuesOf(period).isEmpty());
        if (hasPolicies || hasQueues || files.holidays().isInForce()) {
            definePrimeTime();
        }
        for (Period period : PERIODS) {
            if (hasPolicies) {
                Map<String, String> attributes = new LinkedHashMap<>(Map.of("time_window", nameOf(period)));
                attributes.putAll(files.config().settings(period));
                define(ObjectKind.POLICY, nameOf(period), attributes);
                own.add(new Setting("policy", Setting.Operation.ADD, nameOf(period)));
            }
            queuesOf(period)
                    .forEach(queue -> changes.add(new Call.Manage(
                            Verb.SET, ObjectKind.QUEUE, queue, settings(Map.of("time_window", nameOf(period))))));
        }
        if (!files.dedicatedTime().isEmpty()) {
            defineWindow(sched + "_dedicated", files.dedicatedTime(), Optional.empty());
            own.addAll(settings(Map.of("dedicated_time", sched + "_dedicated")));
        }
        if (!files.fairshareTree().isEmpty()) {
            own.addAll(settings(Map.of("fairshare_tree", String.join(",", files.fairshareTree()))));
        }
        changes.add(new Call.Manage(Verb.SET, ObjectKind.SCHED, sched, own));
        return changes;
    }

    private void definePrimeTime() {
        Optional<Opening> holidays = files.holidays().holidays();
        String holidayWindow = sched + "_holidays";
        holidays.ifPresent(days -> defineWindow(holidayWindow, List.of(days), Optional.empty()));
        defineWindow(nameOf(Period.PRIME), files.holidays().primeTime(), holidays.map(days -> holidayWindow));
        defineWindow(
                nameOf(Period.NON_PRIME), List.of(Opening.wholeDays("FREQ=DAILY")), Optional.of(nameOf(Period.PRIME)));
    }

    /** The window has the first opening itself, and includes a numbered one for each of the others. */
    private void defineWindow(String name, List<Opening> openings, Optional<String> excluded) {
        List<String> included = new ArrayList<>();
        for (int index = 1; index < openings.size(); index++) {
            String part = name + "_" + (index + 1);
            define(ObjectKind.TIME_WINDOW, part, openings.get(index).attributes());
            included.add(part);
        }
        Map<String, String> attributes =
                openings.stream().findFirst().orElse(Opening.NEVER).attributes();
        if (!included.isEmpty()) {
            attributes.put("include", String.join(",", included));
        }
        excluded.ifPresent(window -> attributes.put("exclude", window));
        define(ObjectKind.TIME_WINDOW, name, attributes);
    }

    /** The files say nothing of time zones, so a window keeps its own. */
    private void define(ObjectKind kind, String name, Map<String, String> attributes) {
        Optional<Status> before = find(kind, name);
        List<Setting> settings = settings(attributes);
        before.stream()
                .flatMap(object -> object.attributes().stream())
                .map(Attribute::name)
                .filter(old -> !attributes.containsKey(old) && !old.equals("timezone"))
                .filter(old -> !kind.attributes().require(old).isReadOnly())
                .forEach(old -> settings.add(Setting.unset(old)));
        changes.add(new Call.Manage(before.isPresent() ? Verb.SET : Verb.CREATE, kind, name, settings));
    }

    /** The execution queues with the period's prefix whose jobs go to this sched. */
    private List<String> queuesOf(Period period) {
        Optional<String> partition = find(ObjectKind.SCHED, sched).flatMap(found -> found.get("partition"));
        return existing.apply(ObjectKind.QUEUE).stream()
                .filter(queue -> queue.name().startsWith(files.config().prefix(period)))
                .filter(queue -> !queue.get("queue_type").equals(Optional.of("Route")))
                .filter(queue -> queue.get("partition").isEmpty()
                        || queue.get("partition").equals(partition))
                .map(Status::name)
                .toList();
    }

    private Optional<Status> find(ObjectKind kind, String name) {
        return existing.apply(kind).stream()
                .filter(object -> object.name().equals(name))
                .findFirst();
    }

    private String nameOf(Period period) {
        return sched + (period == Period.PRIME ? "_prime" : "_nonprime");
    }

    private static List<Setting> settings(Map<String, String> attributes) {
        List<Setting> settings = new ArrayList<>();
        attributes.forEach((name, value) -> settings.add(new Setting(name, Setting.Operation.SET, value)));
        return settings;
    }
}
