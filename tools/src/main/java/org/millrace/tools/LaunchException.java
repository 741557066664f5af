package org.millrace.tools;

import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.millrace.model.error.PbsException;
import org.millrace.server.StartFailure;

/** Something that {@code millrace} cannot do. The message gives the cause and, where there is one, the fix. */
public final class LaunchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public LaunchException(String message) {
        super(message);
    }

    /** What was being done, followed by why it failed. */
    public LaunchException(String attempt, Throwable failure) {
        super(attempt + ": " + describe(failure), failure);
    }

    /** The deepest cause, in words for a person. */
    public static String describe(Throwable failure) {
        if (failure instanceof AccessDeniedException denied) {
            return "permission denied for " + denied.getFile();
        }
        if (failure instanceof FileAlreadyExistsException inTheWay) {
            return inTheWay.getFile() + " is not a folder";
        }
        if (failure instanceof NoSuchFileException missing) {
            return "no such file or folder: " + missing.getFile();
        }
        if (failure instanceof UnknownHostException) {
            return "unknown host " + failure.getMessage();
        }
        // Java's HTTP client tells of these two with no message.
        if (failure instanceof UnresolvedAddressException) {
            return "unknown host";
        }
        if (failure instanceof ConnectException && failure.getCause() instanceof ClosedChannelException) {
            return "no connection can be made";
        }
        if (failure instanceof PbsException refusal && !refusal.advice().isEmpty()) {
            return refusal.getMessage() + "; " + refusal.advice();
        }
        Throwable cause = failure.getCause();
        boolean explained = failure instanceof LaunchException || failure instanceof StartFailure;
        if (cause != null && !explained) {
            return describe(cause);
        }
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
