package org.millrace.tools.bench;

import java.util.Locale;

/** A point in a job's life. */
enum Stage {
    /** The submitter has called the gateway. */
    SENT,
    /** It is on disk in admission's input. */
    ADMITTED,
    /** Its shard has it. */
    STORED,
    /** The scheduler has set resources aside. */
    ALLOCATED,
    /** Its shard has accepted the start. */
    STARTED,
    /** Its agent has launched it, and seen it end. */
    ENDED,
    /** Its shard has taken the agent's report. */
    FINISHED,
    /** Readers see that it has finished. */
    SHOWN;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
