package org.millrace.schemas.codec;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.error.Spelling;

/**
 * Where in a JSON document a value is being read.
 *
 * @param path as in {@code command.settings[2].value}; empty at the top
 * @param textForms for the records that may also be written as one string, how to read it
 */
record JsonPlace(String path, Map<Class<?>, Function<String, ?>> textForms) {
    private static final int SHOWN_CHARACTERS = 60;

    JsonPlace member(String name) {
        return new JsonPlace((path.isEmpty() ? "" : path + ".") + brief(name), textForms);
    }

    JsonPlace item(int index) {
        return new JsonPlace(path + "[" + index + "]", textForms);
    }

    PbsException fault(String what) {
        return PbsError.INVALID_REQUEST.saying(
                "Invalid request: " + (path.isEmpty() ? "the value" : path) + " " + what);
    }

    PbsException expected(String wanted, JsonNode found) {
        String shown = found.isContainerNode() ? (found.isArray() ? "a list" : "an object") : brief(found.toString());
        return fault("must be " + wanted + ", not " + shown);
    }

    PbsException unknown(String name, Collection<String> known) {
        return fault("cannot be \"" + brief(name) + "\"").advising(adviceFor(name, known));
    }

    static String adviceFor(String name, Collection<String> known) {
        String nearest = Spelling.suggestion(brief(name), known);
        return nearest.isEmpty() && !known.isEmpty() ? "the choices are " + String.join(", ", known) : nearest;
    }

    private static String brief(String text) {
        return StringUtils.abbreviate(text, SHOWN_CHARACTERS);
    }
}
