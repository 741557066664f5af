package org.millrace.model.order;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.error.PbsError;

/**
 * One item of {@code server_dyn_res}, such as {@code seats !/opt/site/free-seats matlab}.
 *
 * @param command the absolute path of the script, and its arguments
 */
public record DynamicResource(String resource, List<String> command) {
    public static final String SETTING = "server_dyn_res";

    /** No shell reads the command, so what would mean something to one is refused. */
    private static final Pattern FORM = Pattern.compile("([A-Za-z][\\w-]*)\\s+!\\s*(/[^|&;<>$`'\"\\\\]+)");

    public static List<DynamicResource> parseAll(List<String> items) {
        return items.stream().map(DynamicResource::parse).toList();
    }

    private static DynamicResource parse(String item) {
        Matcher parts = FORM.matcher(item);
        if (!parts.matches()) {
            throw PbsError.BAD_VALUE
                    .exception()
                    .advising(
                            Allowed.quoted(item)
                                    + " is not RESOURCE !/PATH [ARGUMENT...]; quotes, pipes and variables belong in the script");
        }
        return new DynamicResource(
                parts.group(1), List.of(parts.group(2).strip().split("\\s+")));
    }
}
