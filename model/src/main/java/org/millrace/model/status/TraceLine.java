package org.millrace.model.status;

import java.time.Instant;

/**
 * One step in a job's history, in words.
 *
 * @param source who took the step: S for the server, L for the scheduler, M for a node, A for accounting
 */
public record TraceLine(Instant at, String source, String text) {}
