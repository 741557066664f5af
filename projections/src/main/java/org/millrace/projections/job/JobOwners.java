package org.millrace.projections.job;

import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.schemas.snapshot.SnapshotItem;

/**
 * Who owned each job, even one that has left history, so that old events are shown to the right people. The caller
 * keeps other threads out.
 */
public final class JobOwners {
    /** Numbers are dense, so a job costs one reference in a block. */
    private static final int BLOCK = 1024;

    private static final class Block {
        final @Nullable Identity[] owners = new Identity[BLOCK];
        Instant lastSeen = Instant.EPOCH;

        void seen(Instant at) {
            lastSeen = at.isAfter(lastSeen) ? at : lastSeen;
        }
    }

    private final Map<Long, Block> blocks = new HashMap<>();
    private final Map<Identity, Identity> distinct = new HashMap<>();

    public void add(long job, Identity owner, Instant at) {
        Block block = blockOf(job);
        block.owners[(int) (job % BLOCK)] = distinct.computeIfAbsent(owner, Function.identity());
        block.seen(at);
    }

    public void purged(long job, Instant at) {
        blockOf(job).seen(at);
    }

    public Optional<Identity> of(long job) {
        return Optional.ofNullable(blocks.get(job / BLOCK)).map(block -> block.owners[(int) (job % BLOCK)]);
    }

    /** Forgets the jobs that no event since this time can be about. */
    public void forgetBefore(Instant time, JobIndex jobs) {
        blocks.entrySet()
                .removeIf(block -> block.getValue().lastSeen.isBefore(time)
                        && !jobs.hasAny(block.getKey() * BLOCK, (block.getKey() + 1) * BLOCK));
    }

    /** It may be read on any thread. An owner never changes, so one that is added meanwhile does no harm. */
    public Stream<SnapshotItem.Ledger> items() {
        return Map.copyOf(blocks).entrySet().stream().map(block -> itemOf(block.getKey() * BLOCK, block.getValue()));
    }

    private static SnapshotItem.Ledger itemOf(long first, Block block) {
        Map<Identity, Integer> owners = new LinkedHashMap<>();
        List<Integer> places = Arrays.stream(block.owners)
                .map(owner -> owner == null ? -1 : owners.computeIfAbsent(owner, unseen -> owners.size()))
                .toList();
        return new SnapshotItem.JobsOwned(first, List.copyOf(owners.keySet()), places, block.lastSeen);
    }

    public void read(SnapshotItem.JobsOwned item) {
        for (int i = 0; i < item.places().size(); i++) {
            int place = item.places().get(i);
            if (place >= 0) {
                add(item.first() + i, item.owners().get(place), item.lastSeen());
            }
        }
    }

    private Block blockOf(long job) {
        return blocks.computeIfAbsent(job / BLOCK, absent -> new Block());
    }
}
