package org.millrace.projections;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;

/** What a status shows that is in no event. The read model calls it without holding its lock. */
public interface LiveFacts {
    /** The last sample of a run that has not ended. */
    Optional<Usage> usage(RunId run);

    /** A job's script and environment. This may read a disk. */
    Optional<Payload> payload(String name);

    /** The server instance that holds the shard now. */
    String ownerOf(ShardId shard);

    /** The live server instances. */
    List<String> instances();

    Instant now();

    /** The earliest moment that the log can tell of, if that is known. */
    default Optional<Instant> historyStart() {
        return Optional.empty();
    }
}
