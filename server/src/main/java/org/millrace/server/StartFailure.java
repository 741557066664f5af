package org.millrace.server;

import org.jspecify.annotations.Nullable;

/** The server cannot start. The message gives the cause and the fix, and is all that a person needs to see. */
public final class StartFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StartFailure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
