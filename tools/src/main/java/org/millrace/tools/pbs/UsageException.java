package org.millrace.tools.pbs;

import static java.util.Objects.requireNonNull;

/** The command was called wrongly. The message, if any, and the usage are printed, and the exit status is 2. */
public final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String advice;

    public UsageException(String message) {
        this(message, "");
    }

    public UsageException(String message, String advice) {
        super(message, null, false, false);
        this.advice = advice;
    }

    public static UsageException illegalValue(String option, String advice) {
        return new UsageException("illegal -" + option + " value", advice);
    }

    /** What to write instead; empty if there is nothing to add. */
    public String advice() {
        return advice;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
