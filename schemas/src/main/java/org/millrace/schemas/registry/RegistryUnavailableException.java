package org.millrace.schemas.registry;

import org.jspecify.annotations.Nullable;

/** The schema registry did not answer, or refused. */
public final class RegistryUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public RegistryUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
