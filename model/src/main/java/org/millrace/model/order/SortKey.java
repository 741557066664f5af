package org.millrace.model.order;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.error.PbsError;

/** One item of {@code job_sort_key} or {@code node_sort_key}, such as {@code ncpus HIGH unused}. */
public record SortKey(String name, boolean highFirst, Basis basis) {
    /** In {@code node_sort_key}, a vnode's {@code Priority}. */
    public static final String NODE_PRIORITY = "sort_priority";

    private static final Pattern FORM =
            Pattern.compile("(?i)([a-z][\\w-]*)\\s+(high|low)(?:\\s+(total|assigned|unused))?");

    /** Which amount of a vnode's resource is compared. */
    public enum Basis {
        TOTAL,
        ASSIGNED,
        UNUSED
    }

    public static List<SortKey> parseAll(List<String> items) {
        return items.stream().map(SortKey::parse).toList();
    }

    private static SortKey parse(String item) {
        Matcher parts = FORM.matcher(item);
        if (!parts.matches()) {
            throw PbsError.BAD_VALUE
                    .exception()
                    .advising(Allowed.quoted(item) + " is not a sort key; write NAME HIGH or NAME LOW");
        }
        Basis basis = parts.group(3) == null
                ? Basis.TOTAL
                : Basis.valueOf(parts.group(3).toUpperCase(Locale.ROOT));
        return new SortKey(parts.group(1), parts.group(2).equalsIgnoreCase("high"), basis);
    }

    /** A number that is lower for what comes first. */
    public double place(double value) {
        return highFirst ? 0 - value : value;
    }
}
