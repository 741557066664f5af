package org.millrace.server.replay;

import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.millrace.projections.LiveFacts;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;

/** For a read model that knows nothing but events. */
public record NoServer(InstantSource clock) implements LiveFacts {
    public NoServer() {
        this(InstantSource.system());
    }

    @Override
    public Optional<Usage> usage(RunId run) {
        return Optional.empty();
    }

    @Override
    public Optional<Payload> payload(String name) {
        return Optional.empty();
    }

    @Override
    public String ownerOf(ShardId shard) {
        return "";
    }

    @Override
    public List<String> instances() {
        return List.of();
    }

    @Override
    public Instant now() {
        return clock.instant();
    }
}
