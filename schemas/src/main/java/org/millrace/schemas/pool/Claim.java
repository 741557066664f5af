package org.millrace.schemas.pool;

import java.util.SortedMap;

/**
 * What one allocation takes from the pools of its queue and of the server.
 *
 * @param amounts every numeric resource of the job, so that a pool that is set later finds it counted
 */
public record Claim(long allocation, String queue, SortedMap<String, Long> amounts) {}
