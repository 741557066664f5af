package org.millrace.model.status;

/**
 * A condition on one attribute, compared as its type. An object that lacks the attribute meets only {@code NE}.
 *
 * <p>Two job attributes take a set of choices with {@code EQ} and {@code NE}: {@code job_state} as letters, and {@code
 * User_List} as owners' names with commas between.
 */
public record Criterion(String attribute, Comparison comparison, String value) {
    public enum Comparison {
        EQ,
        NE,
        LT,
        LE,
        GT,
        GE
    }

    public static Criterion is(String attribute, String value) {
        return new Criterion(attribute, Comparison.EQ, value);
    }
}
