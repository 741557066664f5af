package org.millrace.model.request;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.millrace.model.Limits;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;

/**
 * One part of a {@code select} as it was written, before its resources are looked up.
 *
 * @param counted false if the count was left out
 * @param terms in written order, with any quotes around their values
 */
record WrittenChunk(int count, boolean counted, List<Term> terms) {
    private static final Pattern COUNT = Pattern.compile("\\d+");
    private static final int COUNT_DIGITS = 9;

    static WrittenChunk of(int count) {
        return new WrittenChunk(count, true, List.of());
    }

    /** For one alternative. {@link SelectChoices} turns any other select into such ones. */
    static List<WrittenChunk> parseSelect(String select) {
        SelectScanner scanner = new SelectScanner(select);
        List<WrittenChunk> chunks = new ArrayList<>();
        do {
            refuseChoice(scanner, "(");
            chunks.add(read(scanner));
        } while (scanner.take("+"));
        refuseChoice(scanner, "||");
        scanner.requireEnd();
        return chunks;
    }

    private static void refuseChoice(SelectScanner scanner, String token) {
        if (scanner.sees(token)) {
            throw scanner.fault("this select cannot have alternatives or brackets");
        }
    }

    static WrittenChunk read(SelectScanner scanner) {
        List<Term> terms = new ArrayList<>();
        OptionalInt count = scanner.chunk(terms::add);
        Map<String, Term> seen = new HashMap<>();
        for (Term term : terms) {
            Term earlier = seen.put(term.resource(), term);
            if (earlier != null && !(earlier.compares() && term.compares())) {
                throw duplicated(term.resource());
            }
        }
        return new WrittenChunk(count.orElse(1), count.isPresent(), terms);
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

    static PbsException duplicated(String resource) {
        return PbsError.DUPLICATE_RESOURCE.exception().advising("give " + resource + " once in each chunk");
    }

    /** Whether it asks for the resource or compares it. */
    boolean has(String resource) {
        return terms.stream().anyMatch(term -> term.resource().equals(resource));
    }

    Optional<String> value(String resource) {
        return new Chunk(count, terms).value(resource);
    }

    /** Asking for this resource, in place of all that it said of it, or else at the end. */
    WrittenChunk with(String resource, String value) {
        Term asked = new Term(resource, Quoting.quoteInChunk(resource, value));
        List<Term> changed = new ArrayList<>(without(resource).terms);
        int place = terms.stream().map(Term::resource).toList().indexOf(resource);
        changed.add(place < 0 ? changed.size() : place, asked);
        return new WrittenChunk(count, counted, changed);
    }

    WrittenChunk without(String resource) {
        List<Term> rest =
                terms.stream().filter(term -> !term.resource().equals(resource)).toList();
        return new WrittenChunk(count, counted || rest.isEmpty(), rest);
    }

    @Override
    public String toString() {
        StringJoiner parts = new StringJoiner(":");
        if (counted) {
            parts.add(Integer.toString(count));
        }
        terms.forEach(term -> parts.add(term.resource() + term.operator().symbol() + term.value()));
        return parts.toString();
    }
}
