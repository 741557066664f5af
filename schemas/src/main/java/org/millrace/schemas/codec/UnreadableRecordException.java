package org.millrace.schemas.codec;

/** Bytes that this release cannot make a record of, however often it tries. */
public final class UnreadableRecordException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnreadableRecordException(String reason) {
        super(reason);
    }

    public UnreadableRecordException(String reason, Throwable cause) {
        super(reason + ": " + cause, cause);
    }
}
