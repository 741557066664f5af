package org.millrace.model.request;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;

/**
 * One complete way to run a job.
 *
 * @param asked the resources as the user gave them, from which a change starts again
 * @param resources {@code Resource_List} as shown: job-wide resources, totals over the chunks, and defaults
 * @param chunks the chunks to place, with defaults
 */
@Recurring
public record Request(
        SortedMap<String, String> asked, SortedMap<String, String> resources, List<Chunk> chunks, Place place) {
    /** Its chunks as text, with defaults. */
    public String schedselect() {
        return chunks.stream()
                .map(chunk -> chunk.terms().stream()
                        .map(term -> ":" + term.resource() + term.operator().symbol() + term.value())
                        .collect(Collectors.joining("", Integer.toString(chunk.count()), "")))
                .collect(Collectors.joining("+"));
    }

    /** The resources that it names, for the whole job or in a chunk. A name may come more than once. */
    public Stream<String> resourceNames() {
        Stream<String> inChunks =
                chunks.stream().flatMap(chunk -> chunk.terms().stream()).map(Term::resource);
        return Stream.concat(resources.keySet().stream(), inChunks);
    }

    /** The amount of each consumable that the whole job takes. */
    public SortedMap<String, Long> consumed(ResourceCatalog catalog) {
        SortedMap<String, Long> amounts = new TreeMap<>();
        resources.forEach((name, value) -> catalog.find(name)
                .filter(ResourceDef::isConsumable)
                .ifPresent(resource -> amounts.put(name, resource.type().amount(value))));
        return amounts;
    }
}
