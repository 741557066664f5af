package org.millrace.schemas.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A job's {@code ctime}, {@code qtime}, {@code mtime} and {@code etime}. */
public record Times(
        Instant created,
        Instant queued,
        Instant modified,
        @Nullable Instant eligible) {}
