package org.millrace.tools.pbs.status.layout;

import java.io.PrintWriter;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Status;

/** The layout of {@code qstat -f}: a title, one attribute to a line, and an empty line. */
public final class FullView implements View {
    private static final int WIDTH = 78;
    private static final int TAB = 8;

    private final PrintWriter out;
    private final String title;
    private final boolean wrapped;
    private final StringBuilder text = new StringBuilder();

    public FullView(PrintWriter out, String title, boolean wrapped) {
        this.out = out;
        this.title = title;
        this.wrapped = wrapped;
    }

    @Override
    public void add(Status object) {
        text.setLength(0);
        text.append(title).append(": ").append(object.name()).append('\n');
        for (Attribute attribute : Values.withVariablesJoined(object.attributes())) {
            Values.lines(attribute).forEach(value -> addLine(attribute.name(), Printable.line(value)));
        }
        out.append(text.append('\n'));
    }

    private void addLine(String name, String value) {
        int start = text.length();
        text.append("    ").append(name).append(" = ");
        int column = text.length() - start;
        if (wrapped && column + value.length() >= WIDTH) {
            wrap(value, column);
        } else {
            text.append(value);
        }
        text.append('\n');
    }

    /** Breaks after a comma where it can. Commas take no room in PBS's count, which fixes where its lines end. */
    private void wrap(String value, int firstColumn) {
        int column = firstColumn;
        String[] items = value.split(",", -1);
        for (int i = 0; i < items.length; i++) {
            if (i > 0) {
                text.append(',');
            }
            if (i > 0 && column + items[i].length() >= WIDTH && !items[i].isEmpty()) {
                text.append("\n\t");
                column = TAB + 1;
            }
            column = flow(items[i], column);
        }
    }

    private int flow(String item, int firstColumn) {
        int column = firstColumn;
        for (int i = 0; i < item.length(); i++) {
            if (column > WIDTH && !Character.isLowSurrogate(item.charAt(i))) {
                text.append("\n\t");
                column = TAB;
            }
            text.append(item.charAt(i));
            column++;
        }
        return column;
    }
}
