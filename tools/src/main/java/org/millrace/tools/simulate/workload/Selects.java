package org.millrace.tools.simulate.workload;

import java.util.List;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.millrace.scheduler.supply.Levels;

/** Takes a {@code select} apart without knowing its resources, which may be another site's. */
public final class Selects {
    private static final Pattern CHUNK = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|[^+])++");
    private static final Pattern TERM = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|[^:])++");
    private static final Pattern COUNT = Pattern.compile("\\d{1,11}");
    private static final Pattern NAME = Pattern.compile("[\\w.-]*");

    private Selects() {}

    /** Empty if an amount is not a number. A chunk that names no CPUs has one. */
    public static OptionalLong cpus(String select) {
        long total = 0;
        for (String chunk : parts(CHUNK, select)) {
            List<String> terms = parts(TERM, chunk);
            String each = terms.stream()
                    .filter(term -> term.startsWith("ncpus=") && !term.startsWith("ncpus=="))
                    .map(term -> term.substring("ncpus=".length()))
                    .findFirst()
                    .orElse("1");
            if (!COUNT.matcher(each).matches()) {
                return OptionalLong.empty();
            }
            total = Levels.sum(total, Levels.product(Long.parseLong(each), countOf(terms)));
        }
        return OptionalLong.of(total);
    }

    /** The same chunks with only these resources. */
    public static String keeping(String select, Predicate<String> resources) {
        StringJoiner chunks = new StringJoiner("+");
        for (String chunk : parts(CHUNK, select)) {
            List<String> terms = parts(TERM, chunk);
            chunks.add(terms.stream()
                    .filter(term -> !COUNT.matcher(term).matches() && resources.test(nameOf(term)))
                    .map(term -> ":" + term)
                    .collect(Collectors.joining("", Long.toString(countOf(terms)), "")));
        }
        return chunks.toString();
    }

    private static long countOf(List<String> terms) {
        return !terms.isEmpty() && COUNT.matcher(terms.get(0)).matches() ? Long.parseLong(terms.get(0)) : 1;
    }

    private static String nameOf(String term) {
        return NAME.matcher(term).results().findFirst().orElseThrow().group();
    }

    private static List<String> parts(Pattern part, String text) {
        return part.matcher(text).results().map(MatchResult::group).toList();
    }
}
