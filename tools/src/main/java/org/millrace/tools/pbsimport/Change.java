package org.millrace.tools.pbsimport;

import java.util.List;
import java.util.Optional;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;

/** What an import does to one object, and what takes that back. */
record Change(PrintedObject source, Call.Manage forward, Call.Manage backward) {
    /** Built into Millrace and not into OpenPBS, so that sites define it. Its definition is checked, and not stored. */
    private static final String GPUS = "ngpus";

    static Change of(PrintedObject object, ClusterNow cluster) {
        ObjectKind kind = object.kind();
        String name = object.name();
        boolean isGpus = kind == ObjectKind.RESOURCE && name.equals(GPUS);
        if (!cluster.has(kind, name) && !isGpus) {
            return new Change(
                    object,
                    new Call.Manage(Verb.CREATE, kind, name, object.settings()),
                    new Call.Manage(Verb.DELETE, kind, name, List.of()));
        }
        List<Setting> former = object.settings().stream()
                .map(Setting::attribute)
                .map(attribute -> restoring(kind, attribute, cluster.value(kind, name, attribute)))
                .toList();
        return new Change(
                object,
                new Call.Manage(Verb.SET, kind, name, object.settings()),
                new Call.Manage(Verb.SET, kind, name, former));
    }

    private static Setting restoring(ObjectKind kind, String attribute, Optional<String> value) {
        if (kind == ObjectKind.NODE && attribute.equals(NodeFitting.STATE)) {
            return Setting.set(
                    attribute, value.orElse("").contains(NodeFitting.OFFLINE) ? NodeFitting.OFFLINE : "free");
        }
        return value.map(was -> Setting.set(attribute, was)).orElse(Setting.unset(attribute));
    }
}
