package org.millrace.model.error;

import static java.util.Objects.requireNonNull;

/**
 * A request that failed. The message is one line, in the words that PBS clients match on. The advice, if any, is for
 * people: the offending text and what to write instead.
 */
public final class PbsException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final PbsError error;
    private final String advice;

    public PbsException(PbsError error, String message) {
        this(error, message, "");
    }

    public PbsException(PbsError error, String message, String advice) {
        super(message, null, true, false);
        this.error = error;
        this.advice = advice;
    }

    public PbsError error() {
        return error;
    }

    /** Empty if there is none. */
    public String advice() {
        return advice;
    }

    public PbsException advising(String newAdvice) {
        return new PbsException(error, getMessage(), newAdvice);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
