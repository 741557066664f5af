package org.millrace.agent.spool;

import java.util.Arrays;
import java.util.List;

/**
 * The lines of a record, each a fact and its detail. A detail may hold a user's text, and the agent acts on the facts
 * as root, so nothing but a newline may end a line. {@link String#lines} also ends one at a carriage return.
 */
final class RecordLines {
    private RecordLines() {}

    static String line(String fact, String detail) {
        return fact + " " + detail.replace('\n', ' ') + "\n";
    }

    /** A last line with no end is still being written, or was cut off by a crash. */
    static List<String> in(String text) {
        List<String> lines = Arrays.asList(text.split("\n", -1));
        return lines.subList(0, lines.size() - 1);
    }
}
