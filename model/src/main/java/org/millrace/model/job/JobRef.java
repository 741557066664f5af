package org.millrace.model.job;

import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.error.PbsError;

/**
 * What a user means by a job id: a whole job or array ({@code 7}, {@code 7[]}), or some subjobs ({@code 7[2-5]}).
 *
 * @param subjobs indices in the form of {@link IndexSet}, or null for the whole job
 */
public record JobRef(long number, @Nullable String subjobs) {
    private static final Pattern FORM =
            Pattern.compile("(\\d{1,18})(?:\\[([\\d,:-]*)])?(?:\\.([\\w.:-]+))?(?:@([\\w.:-]*))?");

    public static JobRef to(JobId id) {
        return new JobRef(id.number(), id.index() == null ? null : id.index().toString());
    }

    public static boolean isWellFormed(String text) {
        Matcher id = FORM.matcher(text.strip());
        return id.matches() && areIndices(id.group(2));
    }

    private static boolean areIndices(@Nullable String subjobs) {
        return subjobs == null || subjobs.isEmpty() || IndexSet.isWellFormed(subjobs);
    }

    /** Reads an id as typed. One that names another server is unknown here. */
    public static JobRef parse(String text, Predicate<String> isThisServer) {
        Matcher id = FORM.matcher(text.strip());
        if (!id.matches() || !areIndices(id.group(2))) {
            throw PbsError.INVALID_REQUEST.saying("illegally formed job identifier: " + text);
        }
        if (!Stream.of(id.group(3), id.group(4))
                .filter(name -> name != null && !name.isEmpty())
                .allMatch(isThisServer)) {
            throw PbsError.UNKNOWN_JOB.exception();
        }
        String subjobs = id.group(2);
        return new JobRef(Long.parseLong(id.group(1)), subjobs == null || subjobs.isEmpty() ? null : subjobs);
    }

    @Override
    public String toString() {
        return subjobs == null ? Long.toString(number) : number + "[" + subjobs + "]";
    }
}
