package org.millrace.tools.pbsimport;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.millrace.model.error.PbsException;

/** What an import has to say about its input. A fault stops it, and a warning does not. */
final class Findings {
    private record Warning(String text, int repeats) {}

    private final Map<String, Warning> warnings = new LinkedHashMap<>();
    private final List<String> faults = new ArrayList<>();

    static String describe(PbsException refusal) {
        return refusal.getMessage().strip() + (refusal.advice().isEmpty() ? "" : "; " + refusal.advice());
    }

    void warn(String message) {
        warnings.put(message, new Warning(message, 0));
    }

    /** Of those about one subject, such as an attribute that every node has, only the first is shown. */
    void warn(String subject, Place place, String message) {
        warnings.merge(
                subject,
                new Warning(place + ": " + message, 0),
                (first, later) -> new Warning(first.text(), first.repeats() + 1));
    }

    void fault(String message) {
        faults.add(message);
    }

    void fault(Place place, String message) {
        faults.add(place + ": " + message);
    }

    List<String> warnings() {
        return warnings.values().stream()
                .map(warning -> warning.text()
                        + (warning.repeats() == 0 ? "" : " (and " + warning.repeats() + " more like it)"))
                .toList();
    }

    List<String> faults() {
        return faults;
    }
}
