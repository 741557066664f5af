package org.millrace.tools.pbsimport;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.tools.pbs.qmgr.PrintedConfiguration;

/** The objects of all input files, whatever order those come in. */
final class Printout {
    /** Each may name those before it. */
    private static final List<ObjectKind> ORDER = List.of(
            ObjectKind.RESOURCE,
            ObjectKind.QUEUE,
            ObjectKind.SERVER,
            ObjectKind.SCHED,
            ObjectKind.HOOK,
            ObjectKind.NODE);

    private final Map<Map.Entry<ObjectKind, String>, PrintedObject> objects = new LinkedHashMap<>();
    private final Findings findings;

    Printout(Findings findings) {
        this.findings = findings;
    }

    void read(String file, String text) {
        if (text.indexOf('\0') >= 0) {
            findings.fault(new Place(file, 1), "this is not UTF-8 text; save the file as UTF-8");
            return;
        }
        new PrintedConfiguration(text, new PrintedConfiguration.Listener() {
                    @Override
                    public void object(int line, ObjectKind kind, String name, List<Setting> settings) {
                        add(new Place(file, line), kind, name, settings);
                    }

                    @Override
                    public void mistake(int line, String problem) {
                        findings.fault(new Place(file, line), problem);
                    }
                })
                .read();
    }

    void add(Place place, ObjectKind kind, String name, List<Setting> settings) {
        if (!ORDER.contains(kind)) {
            findings.fault(
                    place, "OpenPBS has no " + kind.attributes().noun() + "; load Millrace's own printout with qmgr");
            return;
        }
        PrintedObject object = objects.computeIfAbsent(
                Map.entry(kind, name), first -> new PrintedObject(kind, name, place, new ArrayList<>()));
        for (Setting setting : settings) {
            if (setting.operation() == Setting.Operation.SET || setting.operation() == Setting.Operation.ADD) {
                object.entries().add(new Entry(place, setting));
            } else {
                findings.fault(place, "qmgr's print does not write unset or -=; give it to qmgr after the import");
            }
        }
    }

    /** In an order in which they can be made. */
    List<PrintedObject> objects() {
        return objects.values().stream()
                .sorted(Comparator.comparingInt(object -> ORDER.indexOf(object.kind())))
                .toList();
    }
}
