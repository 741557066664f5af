package org.millrace.schemas.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a job whose start was rejected from being proposed again at once.
 *
 * @param rejections since its last start
 * @param until null once the pause is over
 */
public record Backoff(int rejections, @Nullable Instant until) {}
