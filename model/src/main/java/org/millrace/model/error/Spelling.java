package org.millrace.model.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a mistyped name was probably meant to be. */
public final class Spelling {
    private static final int MOST_EDITS = 3;
    private static final LevenshteinDistance DISTANCE = new LevenshteinDistance(MOST_EDITS);

    private Spelling() {}

    /** "did you mean ncpus?", or nothing if no name is close. */
    public static String suggestion(String typed, Collection<String> names) {
        int tolerated = Math.min(MOST_EDITS, Math.max(1, typed.length() / 2));
        return names.stream()
                .filter(name -> edits(typed, name) <= tolerated)
                .min(Comparator.<String>comparingInt(name -> edits(typed, name)).thenComparing(name -> name))
                .map(name -> "did you mean " + name + "?")
                .orElse("");
    }

    private static int edits(String typed, String name) {
        int edits = DISTANCE.apply(typed.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
        return edits < 0 ? Integer.MAX_VALUE : edits;
    }
}
