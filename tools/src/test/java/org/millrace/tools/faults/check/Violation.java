package org.millrace.tools.faults.check;

/** A promise that a history shows to be broken. */
public record Violation(Kind kind, String detail) {
    public enum Kind {
        LOST_JOB,
        REPEATED_REQUEST,
        UNWANTED_JOB,
        NUMBER_OUT_OF_ORDER,
        STARTED_TWICE,
        WRONG_END,
        OVERCOMMITTED,
        READ_BACK_IN_TIME,
        WRONG_LISTING,
        BROKEN_LOG,
        WRONG_ACCOUNTING
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    static Violation of(Kind kind, String format, Object... details) {
        return new Violation(kind, format.formatted(details));
    }

    @Override
    public String toString() {
        return kind + ": " + detail;
    }
}
