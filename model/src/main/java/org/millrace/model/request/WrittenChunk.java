package org.millrace.model.request;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.millrace.model.Limits;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;

/**
 * One part of a {@code select} as it was written, before its resources are looked up.
 *
 * @param counted false if the count was left out
 * @param values by resource, in written order, with any quotes
 */
record WrittenChunk(int count, boolean counted, Map<String, String> values) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z][\\w.-]*");
    private static final Pattern COUNT = Pattern.compile("\\d+");
    private static final int COUNT_DIGITS = 9;

    static WrittenChunk of(int count) {
        return new WrittenChunk(count, true, Map.of());
    }

    static List<WrittenChunk> parseSelect(String select) {
        return Quoting.split(select, '+').stream().map(WrittenChunk::parse).toList();
    }

    static String printSelect(List<WrittenChunk> chunks) {
        return chunks.stream().map(WrittenChunk::toString).collect(Collectors.joining("+"));
    }

    /** The number of chunks in all, which must be within the limit. */
    static int total(List<WrittenChunk> chunks, String resource) {
        long total = chunks.stream().mapToLong(WrittenChunk::count).sum();
        if (total > Limits.CHUNKS) {
            throw tooMany(resource);
        }
        return (int) total;
    }

    static boolean isCount(String text) {
        return COUNT.matcher(text).matches();
    }

    static int parseCount(String digits, String resource) {
        if (digits.length() > COUNT_DIGITS) {
            throw tooMany(resource);
        }
        int count = Integer.parseInt(digits);
        if (count == 0) {
            throw ResourceValues.illegal(resource, "the count in " + resource + " must be at least 1");
        }
        return count;
    }

    private static PbsException tooMany(String resource) {
        return ResourceValues.illegal(resource, "a job may have at most " + Limits.CHUNKS + " chunks");
    }

    private static WrittenChunk parse(String text) {
        List<String> parts = Quoting.split(text, ':');
        boolean counted = isCount(parts.get(0));
        Map<String, String> values = new LinkedHashMap<>();
        for (String term : parts.subList(counted ? 1 : 0, parts.size())) {
            int equals = term.indexOf('=');
            String name = term.substring(0, Math.max(equals, 0)).strip();
            String value = term.substring(equals + 1).strip();
            if (!NAME.matcher(name).matches() || !(Quoting.isBare(value) || Quoting.isQuoted(value))) {
                throw malformed(term, values);
            }
            if (values.put(name, value) != null) {
                throw duplicated(name);
            }
        }
        return new WrittenChunk(counted ? parseCount(parts.get(0), "select") : 1, counted, values);
    }

    private static PbsException malformed(String term, Map<String, String> before) {
        // The colons of a time have cut it into pieces that are no terms.
        for (String time : List.of("walltime", "cput")) {
            if (before.containsKey(time)) {
                return ResourceValues.jobWideInChunk(time);
            }
        }
        return ResourceValues.illegal(
                "select",
                ResourceValues.quoted(term) + " is not RESOURCE=VALUE; write chunks like select=2:ncpus=4:mem=8gb");
    }

    static PbsException duplicated(String resource) {
        return PbsError.DUPLICATE_RESOURCE.exception().advising("give " + resource + " once in each chunk");
    }

    boolean has(String resource) {
        return values.containsKey(resource);
    }

    /** With this resource in its old place, or else at the end. */
    WrittenChunk with(String resource, String value) {
        if (value.contains("'") && value.contains("\"")) {
            throw ResourceValues.illegal(resource, "a value in a chunk cannot hold both kinds of quote");
        }
        Map<String, String> changed = new LinkedHashMap<>(values);
        changed.put(resource, Quoting.quote(value));
        return new WrittenChunk(count, counted, changed);
    }

    WrittenChunk without(String resource) {
        Map<String, String> changed = new LinkedHashMap<>(values);
        changed.remove(resource);
        return new WrittenChunk(count, counted || changed.isEmpty(), changed);
    }

    @Override
    public String toString() {
        List<String> parts = new ArrayList<>();
        if (counted) {
            parts.add(Integer.toString(count));
        }
        values.forEach((resource, value) -> parts.add(resource + "=" + value));
        return String.join(":", parts);
    }
}
