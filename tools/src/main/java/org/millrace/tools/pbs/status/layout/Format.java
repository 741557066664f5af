package org.millrace.tools.pbs.status.layout;

import java.util.Arrays;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.UsageException;

/** What {@code -F} chooses. */
public enum Format {
    DEFAULT,
    DSV,
    JSON;

    public static Format of(Arguments arguments) {
        String name = arguments.value("F").orElse("default");
        Format format = Arrays.stream(values())
                .filter(candidate -> candidate.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> UsageException.illegalValue("F", "the formats are json and dsv"));
        if (arguments.has("D") && (format != DSV || delimiter(arguments).isEmpty())) {
            throw UsageException.illegalValue("D", "-D takes the text that separates fields, and goes with -F dsv");
        }
        return format;
    }

    public static String delimiter(Arguments arguments) {
        return arguments.value("D").orElse("|");
    }
}
