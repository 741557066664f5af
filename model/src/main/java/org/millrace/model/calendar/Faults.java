package org.millrace.model.calendar;

import org.millrace.model.attribute.Allowed;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;

/** Refusals that point at a place in a value. */
final class Faults {
    private Faults() {}

    static PbsException at(String attribute, String text, int index, String problem) {
        String rest = index < text.length() ? Allowed.quoted(text.substring(index)) : "its end";
        return PbsError.BAD_VALUE
                .about(attribute)
                .advising(attribute + " is wrong at character " + (index + 1) + " (" + rest + "): " + problem);
    }
}
