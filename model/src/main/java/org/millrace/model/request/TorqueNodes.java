package org.millrace.model.request;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ValueType;

/**
 * Torque's {@code nodes=2:ppn=4+n7:gpus=1#excl}, as chunks.
 *
 * @param sharing the {@code place} word after a {@code #}, or nothing
 */
record TorqueNodes(List<WrittenChunk> chunks, String sharing) {
    private static final String EXAMPLE = "write it like nodes=2:ppn=4";
    private static final Map<String, String> PBS_NAMES = Map.of("gpus", "ngpus", "ncpus", "cpp");
    private static final int MOST_PER_NODE = 1_000_000;

    static TorqueNodes parse(String text, ResourceCatalog catalog) {
        List<String> sections = Quoting.split(text, '#');
        String sharing = "";
        List<String> everywhere = new ArrayList<>();
        for (String suffix : sections.subList(1, sections.size())) {
            if (suffix.equals("excl") || suffix.equals("shared")) {
                sharing = suffix;
            } else {
                everywhere.addAll(Quoting.split(suffix, ':'));
            }
        }
        List<WrittenChunk> chunks = new ArrayList<>();
        for (String node : Quoting.split(sections.get(0), '+')) {
            List<String> words = new ArrayList<>(Quoting.split(node, ':'));
            words.addAll(everywhere);
            chunks.add(chunk(words, catalog));
        }
        return new TorqueNodes(chunks, sharing);
    }

    private static WrittenChunk chunk(List<String> words, ResourceCatalog catalog) {
        String first = words.get(0);
        boolean counted = WrittenChunk.isCount(first);
        boolean named = !counted && Quoting.isBare(first) && !isBoolean(first, catalog);
        if (named && !first.matches("\\w[\\w.-]*")) {
            throw ResourceValues.illegal("nodes", ResourceValues.quoted(first) + " is no count or host; " + EXAMPLE);
        }
        Map<String, String> properties = new LinkedHashMap<>();
        if (named) {
            properties.put("host", first);
        }
        for (String word : words.subList(counted || named ? 1 : 0, words.size())) {
            Term property = property(word, catalog);
            if (properties.put(property.resource(), property.value()) != null) {
                throw WrittenChunk.duplicated(property.resource());
            }
        }
        long processes = take("ppn", properties);
        WrittenChunk chunk = WrittenChunk.of(counted ? WrittenChunk.parseCount(first, "nodes") : 1)
                .with("ncpus", Long.toString(processes * take("cpp", properties)));
        for (Map.Entry<String, String> property : properties.entrySet()) {
            chunk = chunk.with(property.getKey(), property.getValue());
        }
        return processes == 1 || chunk.has("mpiprocs") ? chunk : chunk.with("mpiprocs", Long.toString(processes));
    }

    private static Term property(String word, ResourceCatalog catalog) {
        int equals = word.indexOf('=');
        if (equals > 0) {
            String written = word.substring(0, equals).strip();
            String name = PBS_NAMES.getOrDefault(written, written);
            String value = Quoting.unquote(word.substring(equals + 1).strip());
            boolean countsCpus = name.equals("ppn") || name.equals("cpp");
            return countsCpus ? new Term(name, value) : ResourceValues.inChunk(name, value, catalog);
        }
        if (!Quoting.isBare(word)) {
            throw ResourceValues.illegal("nodes", ResourceValues.quoted(word) + " is no node property; " + EXAMPLE);
        }
        if (catalog.find(word).isEmpty()) {
            throw ResourceValues.unknownInChunk(word, catalog);
        }
        if (!isBoolean(word, catalog)) {
            throw ResourceValues.illegal("nodes", word + " is not a boolean resource; write " + word + "=VALUE");
        }
        return ResourceValues.inChunk(word, "True", catalog);
    }

    private static long take(String name, Map<String, String> properties) {
        String value = properties.remove(name);
        if (value == null) {
            return 1;
        }
        return ValueType.LONG
                .canonical(value)
                .map(Long::parseLong)
                .filter(count -> count >= 1 && count <= MOST_PER_NODE)
                .orElseThrow(() -> ResourceValues.illegal(
                        "nodes", name + " cannot be " + ResourceValues.quoted(value) + "; " + EXAMPLE));
    }

    private static boolean isBoolean(String name, ResourceCatalog catalog) {
        return catalog.find(name)
                .filter(resource -> resource.type() == ValueType.BOOLEAN)
                .isPresent();
    }
}
