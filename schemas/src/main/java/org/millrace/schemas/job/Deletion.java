package org.millrace.schemas.job;

/**
 * Somebody's wish that a job end.
 *
 * @param by as {@code user@host}
 * @param purge leave nothing in history
 */
public record Deletion(String by, boolean purge) {}
