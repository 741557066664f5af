package org.millrace.tools.pbsimport;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Setting.Operation;

/**
 * All that the input says of one object.
 *
 * @param name empty for the server
 * @param place where it is first named
 */
record PrintedObject(ObjectKind kind, String name, Place place, List<Entry> entries) {
    String title() {
        return (kind.attributes().noun() + " " + name).strip();
    }

    PrintedObject with(List<Entry> others) {
        return new PrintedObject(kind, name, place, others);
    }

    Optional<Entry> last(String attribute) {
        return entries.stream().filter(entry -> entry.sets(attribute)).reduce((earlier, later) -> later);
    }

    /** One for each attribute. OpenPBS prints each entry of a limit with {@code =}, and means them all. */
    List<Setting> settings() {
        Map<String, List<Entry>> byAttribute = new LinkedHashMap<>();
        for (Entry entry : entries) {
            AttributeDef row = kind.attributes().require(entry.attribute());
            String resource = AttributeTable.partOf(entry.attribute());
            List<Entry> parts = byAttribute.computeIfAbsent(
                    row.name() + (resource.isEmpty() ? "" : "." + resource), first -> new ArrayList<>());
            if (entry.setting().operation() == Operation.SET && !row.holdsLimits()) {
                parts.clear();
            }
            parts.add(entry);
        }
        List<Setting> settings = new ArrayList<>();
        byAttribute.forEach((attribute, parts) -> settings.add(new Setting(
                attribute,
                parts.get(0).setting().operation(),
                String.join(",", parts.stream().map(Entry::value).toList()))));
        return settings;
    }
}
