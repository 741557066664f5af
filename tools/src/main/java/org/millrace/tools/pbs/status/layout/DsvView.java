package org.millrace.tools.pbs.status.layout;

import java.io.PrintWriter;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Status;

/** One line for each object, with a delimiter between its attributes. */
public final class DsvView implements View {
    private final PrintWriter out;
    private final String label;
    private final String delimiter;

    /** @param label what stands before the object's name, such as {@code Name=} */
    public DsvView(PrintWriter out, String label, String delimiter) {
        this.out = out;
        this.label = label;
        this.delimiter = delimiter;
    }

    @Override
    public void add(Status object) {
        StringBuilder line = new StringBuilder(label).append(object.name());
        for (Attribute attribute : Values.withVariablesJoined(object.attributes())) {
            String value = Printable.line(attribute.value()).replace(delimiter, "\\" + delimiter);
            line.append(delimiter).append(attribute.name()).append('=').append(value);
        }
        out.append(line.append('\n'));
    }
}
