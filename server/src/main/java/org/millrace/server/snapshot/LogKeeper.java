package org.millrace.server.snapshot;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.millrace.model.config.Config;
import org.millrace.projections.ReadModel;
import org.millrace.projections.accounting.AccountingLog;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.server.events.EventFeed;
import org.millrace.server.instance.ShardOwners;
import org.millrace.server.thread.DaemonThreads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every few seconds, lets this server go on from the newest snapshot and forget what is older than the oldest. */
public final class LogKeeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LogKeeper.class);
    private static final Duration PERIOD = Duration.ofSeconds(5);

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("log-keeper"));

    private final KeptLog log;
    private final EventFeed events;
    private final AccountingLog accounting;
    private final LocalCopies copies;
    private final CompletableFuture<Void> leftBehind = new CompletableFuture<>();
    private SnapshotHeader accountedThrough = SnapshotHeader.EMPTY;
    private SnapshotHeader forgottenBefore = SnapshotHeader.EMPTY;
    private String lastFailure = "";

    public LogKeeper(KeptLog log, EventFeed events, AccountingLog accounting, LocalCopies copies) {
        this.log = log;
        this.events = events;
        this.accounting = accounting;
        this.copies = copies;
    }

    /** It also takes snapshots and trims, while this server holds admission. */
    public void start(ShardOwners owners) {
        SnapshotDuty duty = new SnapshotDuty(log, events);
        var unused = log.extent().start();
        var unusedToo =
                timer.scheduleWithFixedDelay(() -> run(duty, owners), 0, PERIOD.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void run(SnapshotDuty duty, ShardOwners owners) {
        try {
            Instant now = Instant.now();
            if (isLeftBehind(now)) {
                leftBehind.completeExceptionally(
                        new IllegalStateException(
                                "this server has been out of touch for too long to trust its stores. Start it again, and it will copy them anew"));
                return;
            }
            List<SnapshotHeader> kept = log.catalog().kept();
            // Behind the barrier, the model has every event that these snapshots have.
            ReadModel model = events.committed();
            copies.noteCurrent(now, owners.isAlone());
            follow(kept, model);
            if (owners.holds(Address.ADMISSION)) {
                duty.attend(kept, Instant.now());
            }
            lastFailure = "";
        } catch (RuntimeException failure) {
            if (!timer.isShutdown() && !failure.toString().equals(lastFailure)) {
                LOG.error("Cannot see to snapshots and trimming; trying again every {} s", PERIOD.toSeconds(), failure);
            }
            lastFailure = failure.toString();
        }
    }

    private boolean isLeftBehind(Instant now) {
        Config config = events.latest().config();
        return copies.mayHaveMissedDeletions(
                log.kafka(),
                log.layout().allShards(config),
                now.minus(Retention.of(config).tombstoneLife()));
    }

    /** Fails if the server must stop, since its stores may hold rows that have been deleted. */
    public CompletableFuture<Void> leftBehind() {
        return leftBehind;
    }

    private void follow(List<SnapshotHeader> kept, ReadModel model) {
        SnapshotHeader oldest = kept.get(0);
        if (!oldest.equals(forgottenBefore)) {
            var unused = log.extent().start();
            events.checkpoints().forgetBefore(oldest);
            model.forgetBefore(oldest.takenAt());
            forgottenBefore = oldest;
        }
        SnapshotHeader newest = kept.get(kept.size() - 1);
        if (!newest.equals(accountedThrough)) {
            accounting.markCompleteThrough(newest.takenAt());
            accountedThrough = newest;
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
