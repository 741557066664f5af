package org.millrace.model.provision;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.error.PbsError;
import org.millrace.model.request.Chunk;
import org.millrace.model.request.Term;
import org.millrace.model.resource.ProvisionOptions;
import org.millrace.model.resource.ResourceCatalog;

/** What a request asks of provisioning resources. */
public final class AskedValues {
    private AskedValues() {}

    /** By resource. */
    public static SortedMap<String, String> of(List<Term> terms, ResourceCatalog catalog) {
        SortedMap<String, String> values = new TreeMap<>();
        for (Term term : terms) {
            if (catalog.provisioned().containsKey(term.resource())) {
                values.put(term.resource(), term.value());
            }
        }
        return values;
    }

    public static boolean anyIn(List<Chunk> chunks, ResourceCatalog catalog) {
        for (Chunk chunk : chunks) {
            for (Term term : chunk.terms()) {
                if (catalog.provisioned().containsKey(term.resource())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Refuses chunks that disagree more than a resource's scope allows. */
    public static void requireWithinScope(List<Chunk> chunks, ResourceCatalog catalog) {
        chunks.stream()
                .flatMap(chunk -> chunk.terms().stream())
                .map(Term::resource)
                .distinct()
                .forEach(resource -> Optional.ofNullable(catalog.provisioned().get(resource))
                        .flatMap(options -> breach(resource, options.scope(), chunks))
                        .ifPresent(advice -> {
                            throw PbsError.BAD_PROVISIONING_REQUEST.exception().advising(advice);
                        }));
    }

    private static Optional<String> breach(String resource, ProvisionOptions.Scope scope, List<Chunk> chunks) {
        List<Optional<String>> named =
                chunks.stream().map(chunk -> chunk.value(resource)).distinct().toList();
        return switch (scope) {
            case CHUNK -> Optional.empty();
            case JOB ->
                Optional.of("the chunks that name " + resource + " must name the same value")
                        .filter(advice ->
                                named.stream().filter(Optional::isPresent).count() > 1);
            case ALL ->
                Optional.of("every chunk must name the same " + resource + ", or none may")
                        .filter(advice -> named.size() > 1);
        };
    }
}
