package org.millrace.tools.pbsimport;

import java.util.Locale;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.Setting;

/** One printed setting. A list or a limit is printed as several. */
record Entry(Place place, Setting setting) {
    static Entry set(Place place, String attribute, String value) {
        return new Entry(place, Setting.set(attribute, value));
    }

    String attribute() {
        return setting.attribute();
    }

    String value() {
        return setting.value();
    }

    /** The attribute without its resource, in lower case. */
    String base() {
        return AttributeTable.baseOf(attribute()).toLowerCase(Locale.ROOT);
    }

    boolean sets(String name) {
        return attribute().equalsIgnoreCase(name);
    }

    boolean isFalse() {
        return value().matches("(?i)false|f|no|n|0");
    }
}
