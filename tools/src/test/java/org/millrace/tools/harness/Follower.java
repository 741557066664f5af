package org.millrace.tools.harness;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.millrace.projections.LiveFacts;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;

/** A read model and how far it has read, which may be any way behind on each shard. */
final class Follower {
    private final ReadModel model;
    private final Map<ShardId, Integer> read = new HashMap<>();

    Follower(Layout layout, Supplier<Instant> clock) {
        model = new ReadModel(layout, factsBy(clock));
    }

    static LiveFacts factsBy(Supplier<Instant> clock) {
        return new LiveFacts() {
            @Override
            public Optional<Usage> usage(RunId run) {
                return Optional.empty();
            }

            @Override
            public Optional<Payload> payload(String name) {
                return Optional.of(new Payload(new byte[0], List.of("/bin/true"), new TreeMap<>(), ""));
            }

            @Override
            public String ownerOf(ShardId shard) {
                return "head:1";
            }

            @Override
            public List<String> instances() {
                return List.of("head:1");
            }

            @Override
            public Instant now() {
                return clock.get();
            }
        };
    }

    ReadModel model() {
        return model;
    }

    boolean isBehind(SimulatedShard shard) {
        return read.getOrDefault(shard.id(), 0) < shard.events().size();
    }

    void read(SimulatedShard shard, int most) {
        for (int i = 0; i < most && isBehind(shard); i++) {
            model.apply(shard.id(), shard.events().get(read.merge(shard.id(), 1, Integer::sum) - 1));
        }
    }

    void catchUp(SimulatedShard shard) {
        read(shard, Integer.MAX_VALUE);
    }
}
