package org.millrace.server.past;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.millrace.projections.LiveFacts;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.server.payload.Payloads;

/** What is in no event, for a past moment: no samples of usage, the payloads that are left, and today's servers. */
public record PastFacts(LiveFacts present, Payloads payloads, Instant now) implements LiveFacts {
    @Override
    public Optional<Usage> usage(RunId run) {
        return Optional.empty();
    }

    @Override
    public Optional<Payload> payload(String name) {
        return payloads.readCopy(name);
    }

    @Override
    public String ownerOf(ShardId shard) {
        return present.ownerOf(shard);
    }

    @Override
    public List<String> instances() {
        return present.instances();
    }

    @Override
    public Optional<Instant> historyStart() {
        return present.historyStart();
    }
}
