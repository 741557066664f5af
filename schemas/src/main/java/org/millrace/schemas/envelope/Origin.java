package org.millrace.schemas.envelope;

import java.time.Instant;
import org.millrace.model.access.Identity;

/**
 * The request behind a command.
 *
 * @param requestId with the caller's user name, names the request; a retry repeats it
 * @param deadline the request is refused if it reaches its owner later than this
 */
public record Origin(Identity caller, String requestId, Instant deadline) {}
