package org.millrace.model.alternative;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ObjectUtils;
import org.millrace.model.error.Marks;
import org.millrace.model.error.PbsException;
import org.millrace.model.request.ResourceValues;
import org.millrace.model.resource.ResourceCatalog;

/** Reads {@code job_wide=walltime=600+lic=2||walltime=480}, which has one part for each alternative. */
public final class JobWideParts {
    public static final String NAME = "job_wide";

    private static final Pattern NAMED = Pattern.compile("\\s*+([A-Za-z][\\w.-]*+)\\s*+(==|!=|<=?|>=?|=)\\s*+");
    private static final Pattern VALUE = Pattern.compile("(?:\"([^\"]*+)\"|'([^']*+)'|([^\\s\"'+|]++))\\s*+");
    private static final String EXAMPLE = ", as in job_wide='walltime=600+lic=2||walltime=480'";

    private final String text;
    private final ResourceCatalog catalog;
    private int position;

    private JobWideParts(String text, ResourceCatalog catalog) {
        this.text = text;
        this.catalog = catalog;
    }

    /** The lists, each with its part laid over it. There must be as many parts as lists. */
    public static List<SortedMap<String, String>> laidOver(
            List<? extends Map<String, String>> lists, String text, ResourceCatalog catalog) {
        JobWideParts reader = new JobWideParts(text, catalog);
        List<SortedMap<String, String>> all = new ArrayList<>();
        long parts = 0;
        do {
            Map<String, String> part = reader.part();
            if (parts++ < lists.size()) {
                SortedMap<String, String> list = new TreeMap<>(lists.get(all.size()));
                list.remove(NAME);
                list.putAll(part);
                all.add(list);
            }
        } while (reader.take("||"));
        if (reader.position < text.length()) {
            throw reader.fault("expected + or || here" + EXAMPLE);
        }
        if (parts != lists.size()) {
            throw ResourceValues.illegal(
                    NAME,
                    "job_wide needs one part for each alternative of select, so " + lists.size() + ", not " + parts);
        }
        return all;
    }

    private Map<String, String> part() {
        Map<String, String> part = new TreeMap<>();
        do {
            Matcher named = next(NAMED, "expected RESOURCE=VALUE here");
            String name = named.group(1);
            if (!named.group(2).equals("=")) {
                throw ResourceValues.operatorRefused(name, "only properties of nodes can be compared, inside select");
            }
            if (!ResourceLists.isJobWide(name, catalog) || part.containsKey(name)) {
                position = named.start(1);
                throw fault(part.containsKey(name) ? "give this once in each part" : "this belongs in select");
            }
            Matcher value = next(VALUE, "expected a value here");
            part.put(name, ObjectUtils.firstNonNull(value.group(1), value.group(2), value.group(3)));
        } while (take("+"));
        return part;
    }

    private Matcher next(Pattern token, String otherwise) {
        Matcher found = token.matcher(text).region(position, text.length());
        if (!found.lookingAt()) {
            throw fault(otherwise + EXAMPLE);
        }
        position = found.end();
        return found;
    }

    private boolean take(String token) {
        boolean found = text.startsWith(token, position);
        position += found ? token.length() : 0;
        return found;
    }

    private PbsException fault(String what) {
        return ResourceValues.illegal(NAME, Marks.under(text, position, what));
    }
}
