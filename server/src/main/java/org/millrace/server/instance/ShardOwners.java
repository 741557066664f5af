package org.millrace.server.instance;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.server.kafka.OwnerStreams;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows which server holds each shard. */
public final class ShardOwners implements Holdings, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ShardOwners.class);
    private static final long LOOK_EVERY_MILLIS = 200;

    private final String self;
    private final Layout layout;
    private final OwnerStreams streams;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService clock =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "shard-owners"));
    private volatile Assignment assignment = Assignment.UNKNOWN;

    public ShardOwners(Instance self, Layout layout, OwnerStreams streams) {
        this.self = self.id();
        this.layout = layout;
        this.streams = streams;
    }

    public Layout layout() {
        return layout;
    }

    public void start() {
        var unused = clock.scheduleWithFixedDelay(this::refresh, 0, LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Returns once this server is one of those that share the shards. False if it is not in time. */
    public boolean awaitJoined(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        for (refresh(); !hasJoined(); refresh()) {
            if (System.nanoTime() > deadline) {
                return false;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
        return true;
    }

    private boolean hasJoined() {
        return assignment.servers().contains(self)
                && !streams.members(ShardId.jobs(0)).isEmpty();
    }

    private synchronized void refresh() {
        try {
            Assignment now = Assignment.of(streams.members(ShardId.ADMISSION), streams.allMembers());
            if (!now.equals(assignment) && !now.servers().isEmpty()) {
                if (!now.servers().equals(assignment.servers())) {
                    LOG.info("The servers are {}", now.servers());
                }
                assignment = now;
                listeners.forEach(Runnable::run);
            }
        } catch (RuntimeException failure) {
            LOG.error("Cannot follow the shards' moves", failure);
        }
    }

    /** A shard that is on the move, or only just starting, counts as the admission owner's. */
    public String ownerOf(ShardId shard) {
        Assignment now = assignment;
        return now.holderOf(shard).or(() -> now.holderOf(ShardId.ADMISSION)).orElse(self);
    }

    /** Sorted. */
    public List<String> instances() {
        return assignment.servers();
    }

    /** How many of these shards this server holds. */
    public long countHeld(List<ShardId> shards) {
        Assignment now = assignment;
        return shards.stream()
                .filter(shard -> now.holderOf(shard).filter(self::equals).isPresent())
                .count();
    }

    public boolean isAlone() {
        return assignment.servers().size() < 2;
    }

    @Override
    public boolean holds(Address address) {
        return assignment.holderOf(layout.shardOf(address)).filter(self::equals).isPresent();
    }

    @Override
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    @Override
    public void close() {
        clock.shutdownNow();
    }
}
