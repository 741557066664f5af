package org.millrace.server.replay;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.millrace.ifl.call.Futures;
import org.millrace.owner.stream.StorePage;
import org.millrace.schemas.codec.UnreadableRecordException;
import org.millrace.schemas.envelope.CommonRow;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Wire;

/**
 * Proves that the live stores hold what the events say. A store goes on changing, so it is read in pages, and each
 * page is compared with the replayed state at the very event at which it was read.
 */
public final class Verification {
    /** Longer than a transaction may stay open. */
    private static final Duration COMMIT_PATIENCE = Duration.ofSeconds(15);

    /** The running server's stores. */
    @FunctionalInterface
    public interface Stores {
        CompletableFuture<StorePage> page(ShardId shard, String after);
    }

    private final Replay replay;
    private final Wire wire;
    private final Stores stores;

    public Verification(Replay replay, Wire wire, Stores stores) {
        this.replay = replay;
        this.wire = wire;
        this.stores = stores;
    }

    /** Nothing if every store is as its events say. */
    public Optional<String> firstDifference(Consumer<String> progress) {
        Map<ShardId, String> unfinished = new LinkedHashMap<>();
        replay.ids().forEach(shard -> unfinished.put(shard, ""));
        long rows = 0;
        while (!unfinished.isEmpty()) {
            Map<ShardId, CompletableFuture<StorePage>> asked = new LinkedHashMap<>();
            unfinished.forEach((shard, after) -> asked.put(shard, stores.page(shard, after)));
            for (ShardId shard : asked.keySet()) {
                String after = requireNonNull(unfinished.remove(shard));
                StorePage page = Futures.join(requireNonNull(asked.get(shard)));
                if (compare(shard, after, page).isPresent()) {
                    // The page may have held writes of a transaction that was then aborted.
                    page = Futures.join(stores.page(shard, after));
                    Optional<String> difference = compare(shard, after, page);
                    if (difference.isPresent()) {
                        return Optional.of(shard + ": " + difference.get());
                    }
                }
                rows += page.rows().size();
                if (!page.last()) {
                    unfinished.put(shard, page.rows().lastKey());
                }
            }
            progress.accept("Compared " + rows + " rows");
        }
        return Optional.empty();
    }

    private Optional<String> compare(ShardId id, String after, StorePage page) {
        OptionalLong position = position(id, page);
        if (position.isEmpty()) {
            return Optional.of("row last-event: cannot be read from the store");
        }
        replay.advance(id, position.getAsLong(), COMMIT_PATIENCE);
        ReplayedShard replayed = replay.shard(id);
        if (replayed.sequence() != position.getAsLong()) {
            return Optional.of("the store is at event " + position.getAsLong() + ", but the log is at event "
                    + replayed.sequence());
        }
        return new PageComparison(id.kind(), wire)
                .firstDifference(after, page, replayed.rows())
                .map(difference -> "at event " + replayed.sequence() + ", " + difference);
    }

    private OptionalLong position(ShardId id, StorePage page) {
        if (page.lastEvent().length == 0) {
            return OptionalLong.of(0);
        }
        try {
            return wire.rows(id.kind()).decode(page.lastEvent()).row() instanceof CommonRow.LastEvent last
                    ? OptionalLong.of(last.sequence())
                    : OptionalLong.empty();
        } catch (UnreadableRecordException garbage) {
            return OptionalLong.empty();
        }
    }
}
