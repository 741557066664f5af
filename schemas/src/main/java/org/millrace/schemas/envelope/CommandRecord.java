package org.millrace.schemas.envelope;

import org.jspecify.annotations.Nullable;

/**
 * The value of every record on a command topic.
 *
 * @param origin null if nobody waits for an answer
 * @param internal sent by one of Millrace's own parts, so not a retry and not subject to the deadline
 */
public record CommandRecord(@Nullable Origin origin, boolean internal, Command command) {}
