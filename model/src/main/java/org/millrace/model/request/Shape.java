package org.millrace.model.request;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.request.Place.Arrangement;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.Size;
import org.millrace.model.resource.ValueType;

/**
 * The chunks of a request, whichever way it described them: {@code select}, {@code nodes}, {@code procs}, or only
 * job-wide resources.
 *
 * @param arrangement the one that this way of writing implies
 * @param impliedPlace the {@code place} that it implies; empty if that is left to the defaults
 */
record Shape(List<WrittenChunk> chunks, Arrangement arrangement, String impliedPlace) {
    /** The resources that each describe all of a job's chunks. */
    static final List<String> FORMS = List.of("nodes", "procs", "select");

    static Shape of(Map<String, String> asked, Map<String, String> defaults, ResourceCatalog catalog) {
        List<String> forms = FORMS.stream().filter(asked::containsKey).toList();
        if (forms.size() > 1) {
            throw PbsError.NODES_WITH_SELECT
                    .exception()
                    .advising(String.join(" and ", forms) + " each describe the whole job; keep only one");
        }
        if (asked.containsKey("place") && asked.getOrDefault("nodes", "").matches("(?s).*#\\s*(excl|shared)\\b.*")) {
            throw PbsError.NODES_WITH_SELECT
                    .exception()
                    .advising("nodes and place both say how nodes are shared; move the word after # into place");
        }
        Map<ResourceDef, String> loose = hostLevel(asked, catalog);
        if (!forms.isEmpty()) {
            return from(forms.get(0), asked, loose, catalog);
        }
        for (String form : List.of("select", "nodes", "procs")) {
            if (loose.isEmpty() && defaults.containsKey(form)) {
                return from(form, defaults, loose, catalog);
            }
        }
        Map<ResourceDef, String> all = hostLevel(defaults, catalog);
        all.putAll(loose);
        WrittenChunk chunk = WrittenChunk.of(1);
        for (Map.Entry<ResourceDef, String> entry : all.entrySet()) {
            chunk = chunk.with(entry.getKey().name(), entry.getValue());
        }
        return new Shape(List.of(all.isEmpty() ? chunk.with("ncpus", "1") : chunk), Arrangement.PACK, "pack");
    }

    private static Map<ResourceDef, String> hostLevel(Map<String, String> resources, ResourceCatalog catalog) {
        Map<ResourceDef, String> found = new TreeMap<>(Comparator.comparing(ResourceDef::name));
        resources.forEach((name, value) ->
                catalog.find(name).filter(ResourceDef::isHostLevel).ifPresent(resource -> found.put(resource, value)));
        return found;
    }

    private static Shape from(
            String form, Map<String, String> resources, Map<ResourceDef, String> loose, ResourceCatalog catalog) {
        String text = requireNonNull(resources.get(form));
        Shape shape = switch (form) {
            case "select" -> new Shape(WrittenChunk.parseSelect(text), Arrangement.FREE, "");
            case "nodes" -> nodes(TorqueNodes.parse(text, catalog));
            default -> procs(WrittenChunk.parseCount(text, form));
        };
        int count = WrittenChunk.total(shape.chunks, form);
        List<WrittenChunk> chunks = shape.chunks;
        for (Map.Entry<ResourceDef, String> entry : loose.entrySet()) {
            chunks = form.equals("select")
                    ? besideSelect(chunks, count, entry.getKey(), entry.getValue())
                    : spread(chunks, count, entry.getKey(), entry.getValue());
        }
        return new Shape(chunks, shape.arrangement, shape.impliedPlace);
    }

    private static Shape nodes(TorqueNodes nodes) {
        String place = nodes.sharing().isEmpty() ? "scatter" : "scatter:" + nodes.sharing();
        return new Shape(nodes.chunks(), Arrangement.SCATTER, place);
    }

    private static Shape procs(int count) {
        WrittenChunk chunk = WrittenChunk.of(count).with("ncpus", "1").with("mpiprocs", "1");
        return new Shape(List.of(chunk), Arrangement.FREE, "");
    }

    private static List<WrittenChunk> besideSelect(
            List<WrittenChunk> chunks, int count, ResourceDef resource, String value) {
        if (resource.isProvisioned()) {
            throw beside(
                    resource,
                    "name it in each chunk that needs it, as in select=1:" + resource.name() + "="
                            + Quoting.quote(value));
        }
        if (count > 1 && resource.isConsumable()) {
            throw beside(
                    resource,
                    "is " + resource.name() + "=" + value
                            + " for each chunk or for all of them? Put the amount for each"
                            + " chunk inside select, as in select=2:" + resource.name() + "=" + value);
        }
        return inEach(chunks, resource, value);
    }

    private static List<WrittenChunk> inEach(List<WrittenChunk> chunks, ResourceDef resource, String value) {
        if (chunks.stream().anyMatch(chunk -> chunk.has(resource.name()))) {
            throw beside(resource, resource.name() + " is given both in a chunk and for the whole job; keep only one");
        }
        return chunks.stream().map(chunk -> chunk.with(resource.name(), value)).toList();
    }

    /** Beside Torque's forms an amount is the job's total, which is split evenly. */
    private static List<WrittenChunk> spread(List<WrittenChunk> chunks, int count, ResourceDef resource, String value) {
        if (!resource.isConsumable() || !resource.type().isNumeric()) {
            return inEach(chunks, resource, value);
        }
        long total = resource.type().amount(value);
        if (resource.name().equals("ncpus")) {
            return spreadCpus(chunks, total);
        }
        if (resource.type() == ValueType.SIZE) {
            Size share = Size.inLargestUnit(-Math.floorDiv(-total, count));
            return inEach(chunks, resource, count == 1 ? value : share.toString());
        }
        if (total % count != 0) {
            throw ResourceValues.illegal(
                    resource.name(),
                    resource.name() + "=" + value + " cannot be split evenly over " + count + " nodes");
        }
        return inEach(chunks, resource, resource.type().format(total / count));
    }

    private static List<WrittenChunk> spreadCpus(List<WrittenChunk> chunks, long total) {
        long processes =
                chunks.stream().mapToLong(chunk -> chunk.count() * cpus(chunk)).sum();
        if (total == 0 || total % processes != 0) {
            throw ResourceValues.illegal(
                    "ncpus",
                    "ncpus=" + total + " cannot be split evenly over " + processes + " processes; leave ncpus out");
        }
        return chunks.stream()
                .map(chunk -> chunk.with("ncpus", Long.toString(cpus(chunk) * (total / processes))))
                .toList();
    }

    private static long cpus(WrittenChunk chunk) {
        return Long.parseLong(chunk.value("ncpus").orElseThrow());
    }

    private static PbsException beside(ResourceDef resource, String advice) {
        return PbsError.INVALID_BESIDE_SELECT
                .saying(PbsError.INVALID_BESIDE_SELECT.text() + ": " + resource.name())
                .advising(advice);
    }
}
