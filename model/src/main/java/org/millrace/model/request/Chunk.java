package org.millrace.model.request;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code count} equal sets of resources, each of which must come from one host. */
public record Chunk(int count, List<Term> terms) {
    /** What it asks for with {@code =}. */
    public Optional<String> value(String resource) {
        return terms.stream()
                .filter(term -> term.resource().equals(resource) && !term.compares())
                .findFirst()
                .map(Term::value);
    }

    /** It, once for each of its sets. */
    public Stream<Chunk> repeated() {
        return Collections.nCopies(count, this).stream();
    }
}
