package org.millrace.model.request;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.millrace.model.error.PbsError;
import org.millrace.model.provision.AskedValues;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;

/** Turns a resource list, as given after {@code -l}, into a request. */
public final class Requests {
    /** A size that PBS itself would take. Any other is rewritten, since tools read {@code select} back. */
    private static final Pattern PBS_SIZE = Pattern.compile("(?i)\\d+[kmgtp]?[bw]?");

    private Requests() {}

    /**
     * Checks names and values and fills in defaults. Who may ask for what, and how much, is for the caller to check.
     *
     * @throws org.millrace.model.error.PbsException if the list is not a valid request
     */
    public static Request build(SortedMap<String, String> asked, RequestDefaults defaults, ResourceCatalog catalog) {
        SortedMap<String, String> given = new TreeMap<>();
        asked.forEach((name, value) -> given.put(name, ResourceValues.jobWide(name, value, catalog)));
        if (given.containsKey("nodect")) {
            throw PbsError.READ_ONLY
                    .about(" Resource_List.nodect")
                    .advising("nodect counts the chunks; write select=" + given.get("nodect"));
        }
        SortedMap<String, String> resources = new TreeMap<>();
        defaults.resources().forEach((name, value) -> {
            if (catalog.find(name).isPresent()) {
                resources.put(name, ResourceValues.jobWide(name, value, catalog));
            }
        });
        Shape shape = Shape.of(given, resources, catalog);
        List<Chunk> chunks = shape.chunks().stream()
                .map(chunk -> resolve(chunk, defaults, catalog))
                .toList();
        AskedValues.requireWithinScope(chunks, catalog);
        String unsaidPlace =
                shape.impliedPlace().isEmpty() ? resources.getOrDefault("place", "free") : shape.impliedPlace();

        resources.keySet().removeAll(Shape.FORMS);
        resources.putAll(Totals.of(chunks, catalog));
        resources.putAll(given);
        resources.put("nodect", Integer.toString(WrittenChunk.total(shape.chunks(), "select")));
        resources.put("select", shown(shape.chunks(), catalog));
        String place = given.getOrDefault("place", unsaidPlace);
        resources.put("place", place);
        return new Request(given, resources, chunks, Places.parse(place, shape.arrangement(), catalog));
    }

    private static Chunk resolve(WrittenChunk written, RequestDefaults defaults, ResourceCatalog catalog) {
        List<Term> terms = new ArrayList<>();
        written.terms().forEach(term -> terms.add(ResourceValues.inChunk(term, catalog)));
        defaults.chunk().forEach((name, value) -> {
            if (!written.has(name)
                    && catalog.find(name).filter(ResourceDef::isHostLevel).isPresent()) {
                terms.add(ResourceValues.inChunk(name, value, catalog));
            }
        });
        if (!written.has("ncpus") && !defaults.chunk().containsKey("ncpus")) {
            terms.add(new Term("ncpus", "1"));
        }
        return new Chunk(written.count(), List.copyOf(terms));
    }

    private static String shown(List<WrittenChunk> chunks, ResourceCatalog catalog) {
        return WrittenChunk.printSelect(
                chunks.stream().map(chunk -> repaired(chunk, catalog)).toList());
    }

    private static WrittenChunk repaired(WrittenChunk chunk, ResourceCatalog catalog) {
        List<Term> terms = new ArrayList<>();
        for (Term term : chunk.terms()) {
            boolean isSize = catalog.find(term.resource()).orElseThrow().type() == ValueType.SIZE;
            terms.add(
                    isSize && !PBS_SIZE.matcher(term.value()).matches() ? ResourceValues.inChunk(term, catalog) : term);
        }
        return new WrittenChunk(chunk.count(), chunk.counted(), terms);
    }

    /**
     * The resource list to {@link #build} after a {@code qalter}. An empty value unsets. A new description of the chunks
     * replaces the old one, however that was written, and a job of one chunk can have that chunk's values changed alone.
     */
    public static SortedMap<String, String> alter(Request old, SortedMap<String, String> changes) {
        SortedMap<String, String> asked = new TreeMap<>(old.asked());
        SortedMap<String, String> rest = new TreeMap<>(changes);
        if (Shape.FORMS.stream().anyMatch(form -> isSet(changes, form))) {
            asked.keySet().removeAll(Shape.FORMS);
            // Beside Torque's forms a total such as mem still means the same, but the CPUs are theirs to count.
            asked.keySet().removeIf(name -> isSet(changes, "select") ? isInChunks(name, old) : name.equals("ncpus"));
        } else if (asked.containsKey("select") && !changes.containsKey("select")) {
            asked.put("select", alterChunks(asked.getOrDefault("select", ""), rest));
        }
        rest.forEach((name, value) -> {
            if (value.isEmpty()) {
                asked.remove(name);
            } else {
                asked.put(name, value);
            }
        });
        return asked;
    }

    /** Takes the changes that it makes out of {@code changes}. */
    private static String alterChunks(String select, SortedMap<String, String> changes) {
        List<WrittenChunk> chunks = WrittenChunk.parseSelect(select);
        if (WrittenChunk.total(chunks, "select") > 1) {
            // Left beside select, a changed amount is refused with advice. A removal would pass unnoticed.
            List<WrittenChunk> kept = chunks;
            for (String name : changes.keySet()) {
                kept = isSet(changes, name)
                        ? kept
                        : kept.stream().map(chunk -> chunk.without(name)).toList();
            }
            return WrittenChunk.printSelect(kept);
        }
        WrittenChunk chunk = chunks.get(0);
        for (Term term : chunks.get(0).terms()) {
            String name = term.resource();
            String value = changes.remove(name);
            if (value != null) {
                chunk = value.isEmpty() ? chunk.without(name) : chunk.with(name, value);
            }
        }
        return chunk.toString();
    }

    private static boolean isSet(Map<String, String> changes, String name) {
        return !changes.getOrDefault(name, "").isEmpty();
    }

    private static boolean isInChunks(String name, Request request) {
        return request.chunks().stream()
                .anyMatch(chunk ->
                        chunk.terms().stream().anyMatch(term -> term.resource().equals(name)));
    }
}
