package org.millrace.server.rest;

import java.time.Instant;
import org.millrace.ifl.call.Submission;
import org.millrace.model.config.Config;

/** Reads a script's {@code #PBS} lines. That is {@code qsub}'s knowledge, so whoever starts the server supplies it. */
@FunctionalInterface
public interface ScriptReader {
    /**
     * The job with what its directives add. What it says itself wins.
     *
     * @param config has the server's {@code default_qsub_arguments}
     */
    Submission addDirectives(Submission job, Config config, Instant now);
}
