package org.millrace.server.backup;

/** Why a backup cannot be made, read or restored, in words for an admin. */
public final class BackupException extends RuntimeException {
    private static final long serialVersionUID = 1;

    BackupException(String message) {
        super(message);
    }
}
