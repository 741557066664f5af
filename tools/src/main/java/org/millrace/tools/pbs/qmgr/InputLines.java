package org.millrace.tools.pbs.qmgr;

import java.util.Iterator;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** The lines that directives are read from, counted. */
final class InputLines {
    private final Function<String, Optional<String>> source;
    private int number;

    /** @param source gives the next line, after showing a prompt if it has anywhere to show one */
    InputLines(Function<String, Optional<String>> source) {
        this.source = source;
    }

    static InputLines of(String text) {
        Iterator<String> lines = text.lines().iterator();
        return new InputLines(prompt -> lines.hasNext() ? Optional.of(lines.next()) : Optional.empty());
    }

    Optional<String> next() {
        return read("Qmgr: ");
    }

    /** A line that goes on from the one before. */
    Optional<String> further() {
        return read("> ");
    }

    /** The text that follows, up to the end or to a line that {@code isEnd} accepts. */
    String block(Predicate<String> isEnd) {
        StringBuilder text = new StringBuilder();
        for (Optional<String> line = further(); line.filter(isEnd.negate()).isPresent(); line = further()) {
            text.append(line.orElseThrow()).append('\n');
        }
        return text.toString();
    }

    /** Of the line last read, from 1. */
    int number() {
        return number;
    }

    private Optional<String> read(String prompt) {
        number++;
        return source.apply(prompt);
    }
}
