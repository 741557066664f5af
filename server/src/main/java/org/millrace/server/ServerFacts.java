package org.millrace.server;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.millrace.projections.LiveFacts;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.server.agents.UsageSamples;
import org.millrace.server.instance.ShardOwners;
import org.millrace.server.payload.Payloads;
import org.millrace.server.snapshot.LogExtent;

/** What this server knows that is in no event. */
record ServerFacts(ShardOwners owners, UsageSamples samples, Payloads payloads, LogExtent extent) implements LiveFacts {
    @Override
    public Optional<Usage> usage(RunId run) {
        return samples.of(run);
    }

    @Override
    public Optional<Payload> payload(String name) {
        return payloads.read(name);
    }

    @Override
    public String ownerOf(ShardId shard) {
        return owners.ownerOf(shard);
    }

    @Override
    public List<String> instances() {
        return owners.instances();
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public Optional<Instant> historyStart() {
        return extent.lastKnownStart();
    }
}
