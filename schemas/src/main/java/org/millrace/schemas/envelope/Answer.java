package org.millrace.schemas.envelope;

import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;

/**
 * How a request ended.
 *
 * @param code 0, or a PBS error number
 * @param text the result, such as a new job's id, or the error's message
 */
public record Answer(int code, String text, String advice) {
    public static final Answer DONE = of("");

    public static Answer of(String result) {
        return new Answer(0, result, "");
    }

    public static Answer refusing(PbsException refusal) {
        return new Answer(refusal.error().code(), refusal.getMessage(), refusal.advice());
    }

    public String orThrow() {
        if (code != 0) {
            throw new PbsException(PbsError.of(code), text, advice);
        }
        return text;
    }
}
