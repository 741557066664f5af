package org.millrace.server.http;

import org.millrace.model.error.PbsException;

/** A refusal whose HTTP status is not the usual one for its PBS error. */
public final class HttpFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final PbsException refusal;

    public HttpFailure(int status, PbsException refusal) {
        super(refusal.getMessage(), null, false, false);
        this.status = status;
        this.refusal = refusal;
    }

    int status() {
        return status;
    }

    PbsException refusal() {
        return refusal;
    }
}
