package org.millrace.tools.pbs.control;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.error.PbsError;
import org.millrace.tools.pbs.status.layout.Printable;

/** A queue, a server or both: {@code QUEUE}, {@code QUEUE@SERVER}, {@code @SERVER} or {@code @}. Either may be empty. */
public record Destination(String queue, String server) {
    private static final Pattern FORM = Pattern.compile("([^@\\s/]*)(?:@([\\w.:-]*))?");

    public static Destination parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw PbsError.INVALID_REQUEST.saying("illegally formed destination: " + Printable.line(text));
        }
        return new Destination(parts.group(1), Objects.requireNonNullElse(parts.group(2), ""));
    }

    /** The queue's name, or none for all queues, as a query takes them. */
    public List<String> queues() {
        return queue.isEmpty() ? List.of() : List.of(queue);
    }
}
