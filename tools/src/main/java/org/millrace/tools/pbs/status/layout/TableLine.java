package org.millrace.tools.pbs.status.layout;

import java.io.PrintWriter;
import java.util.Optional;

/** One line of a table. Cells have a blank between them, and one that is too wide pushes the rest along. */
public final class TableLine {
    private final StringBuilder line = new StringBuilder(128);

    public TableLine left(String text, int width) {
        String cell = Printable.cell(text);
        separate().append(cell);
        return pad(width - cell.length());
    }

    public TableLine right(String text, int width) {
        String cell = Printable.cell(text);
        separate();
        pad(width - cell.length());
        line.append(cell);
        return this;
    }

    public TableLine right(long number, int width) {
        return right(Long.toString(number), width);
    }

    /** Like {@link #left}, but text that is too wide is cut and ends in a star. */
    public TableLine cut(String text, int width) {
        String cell = Printable.cell(text);
        if (cell.length() <= width) {
            return left(cell, width);
        }
        int kept = Character.isLowSurrogate(cell.charAt(width - 1)) ? width - 2 : width - 1;
        return left(cell.substring(0, kept) + "*", width);
    }

    /** A cell that may be missing. PBS leaves a margin to the right of the two dashes that then stand for it. */
    public TableLine optional(Optional<String> text, int width, int margin) {
        return text.isPresent()
                ? right(text.get(), width)
                : right("--", width - margin).pad(margin);
    }

    /** Free text at the end of the line. */
    public TableLine words(String text) {
        separate().append(Printable.line(text));
        return this;
    }

    public TableLine pad(int blanks) {
        for (int i = 0; i < blanks; i++) {
            line.append(' ');
        }
        return this;
    }

    public void printTo(PrintWriter out) {
        out.append(line.append('\n'));
    }

    private StringBuilder separate() {
        return line.isEmpty() ? line : line.append(' ');
    }
}
