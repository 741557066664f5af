package org.millrace.server.events;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.millrace.model.error.Outage;
import org.millrace.model.error.PbsError;
import org.millrace.model.partition.Partitions;
import org.millrace.projections.Checkpoint;
import org.millrace.projections.ReadModel;
import org.millrace.projections.accounting.AccountingLog;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.CommonEvent.Answered;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.partition.PartitionEvent;
import org.millrace.schemas.snapshot.ShardPosition;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.TopicFollower;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Feeds every owner's events to the read model, and holds readers back until it has them all. */
public final class EventFeed implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventFeed.class);
    private static final Duration BARRIER_PATIENCE = Duration.ofSeconds(30);
    private static final TopicPartition ADMISSION_INPUT = new TopicPartition(Topics.commands(ShardId.ADMISSION), 0);

    /** Of Kafka, that a start waits out. */
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(5);

    private final Map<TopicPartition, ShardId> shards = new HashMap<>();
    private final Answers answers;
    private final KafkaAccess kafka;
    private final RecentCheckpoints checkpoints = new RecentCheckpoints();
    private final CompletableFuture<Void> overtaken = new CompletableFuture<>();

    /** For each shard, the last event that the model began with, until a later one has been read. */
    private final Map<ShardId, Long> skipped = new HashMap<>();

    private final Wire wire;
    private final ReadModel model;
    private final AccountingLog accounting;
    private final TopicFollower follower;
    private final OpenSubmissions submissions =
            new OpenSubmissions(request -> answers().has(request));
    private boolean accountingFailed;
    private volatile Runnable partitionNews = () -> {};
    private volatile Consumer<CommonEvent.Taken> promises = taken -> {};

    /** Goes on from where the model is. */
    public EventFeed(
            KafkaAccess kafka, Wire wire, Layout layout, ReadModel model, Answers answers, AccountingLog accounting) {
        this.kafka = kafka;
        this.answers = answers;
        this.wire = wire;
        this.model = model;
        this.accounting = accounting;
        model.listen(accounting);
        Map<TopicPartition, Long> start = new HashMap<>();
        Checkpoint begun = model.checkpoint();
        List<ShardPosition> positions = begun.positionsOf(layout.allShards(model.config()));
        positions.forEach(position -> skipped.put(position.shard(), position.sequence()));
        EventReader.offsetsOf(kafka, positions).forEach((shard, offset) -> {
            shards.put(EventReader.partitionOf(shard), shard);
            start.put(EventReader.partitionOf(shard), offset);
        });
        checkpoints.add(begun);
        start.putAll(kafka.stableOffsets(List.of(ADMISSION_INPUT)));
        follower = new TopicFollower("events", kafka, start, new TopicFollower.Reader() {
            @Override
            public void read(ConsumerRecord<String, byte[]> record) {
                if (record.topic().equals(ADMISSION_INPUT.topic())) {
                    submissions.seen(record.headers());
                } else {
                    apply(record);
                }
            }

            @Override
            public void batchRead() {
                writeAccounting();
                checkpoints.addIfDue(model::checkpoint, Instant.now());
            }
        });
    }

    public void start() {
        follower.start();
    }

    private void apply(ConsumerRecord<String, byte[]> record) {
        ShardId shard = requireNonNull(shards.get(new TopicPartition(record.topic(), record.partition())));
        EventRecord event = wire.events(shard).decode(record.value());
        if (event.sequence() <= skipped.getOrDefault(shard, 0L)) {
            return;
        }
        try {
            model.apply(shard, event);
        } catch (RuntimeException refused) {
            noteIfOvertaken(shard, event);
            throw refused;
        }
        skipped.remove(shard);
        checkpoints.countEvent();
        if (shard.equals(ShardId.ADMISSION) && event.event() instanceof CommonEvent.Configured) {
            followNewPartitions();
        } else if (event.event() instanceof PartitionEvent.PartitionsAwaited) {
            partitionNews.run();
        }
        if (event.event() instanceof Answered answered) {
            answers.heard(answered, event.at());
            submissions.answered(new RequestName(answered.user(), answered.requestId()));
        } else if (event.event() instanceof CommonEvent.Taken taken) {
            promises.accept(taken);
        }
    }

    private void noteIfOvertaken(ShardId shard, EventRecord event) {
        boolean followsGap =
                event.sequence() > model.checkpoint().shard(shard).position().sequence() + 1;
        if (followsGap && EventReader.starts(kafka, List.of(shard)).getOrDefault(shard, 0L) > 0) {
            overtaken.completeExceptionally(
                    new IllegalStateException(
                            "events of " + shard
                                    + " were trimmed before this server had read them. Start it again, and it will go on from a snapshot"));
        }
    }

    /** Fails if the model can never catch up, since events that it lacks have been trimmed. */
    public CompletableFuture<Void> overtaken() {
        return overtaken;
    }

    public RecentCheckpoints checkpoints() {
        return checkpoints;
    }

    private void followNewPartitions() {
        List<TopicPartition> fresh = new ArrayList<>();
        for (String partition : Partitions.all(model.config())) {
            ShardId scheduler = ShardId.scheduler(partition);
            if (shards.putIfAbsent(EventReader.partitionOf(scheduler), scheduler) == null) {
                fresh.add(EventReader.partitionOf(scheduler));
            }
        }
        if (!fresh.isEmpty()) {
            follower.add(fresh);
            partitionNews.run();
        }
    }

    /** The listener is told, on the feed's thread, when a partition is waited for or published. */
    public void onPartitionNews(Runnable listener) {
        partitionNews = listener;
    }

    private void writeAccounting() {
        try {
            accounting.flush();
            accountingFailed = false;
        } catch (UncheckedIOException failure) {
            if (!accountingFailed) {
                LOG.error("Cannot write the accounting log; its records are kept until it can", failure);
            }
            accountingFailed = true;
        }
    }

    public Answers answers() {
        return answers;
    }

    public OpenSubmissions submissions() {
        return submissions;
    }

    /** The listener is told on the feed's thread. */
    public void onPromise(Consumer<CommonEvent.Taken> listener) {
        promises = listener;
    }

    /** The read model, once it shows every change that was answered or promised, by any server, before this call. */
    public ReadModel current() {
        ReadModel committed = committed();
        if (!submissions.awaitClosed(BARRIER_PATIENCE)) {
            throw Outage.of(PbsError.UNAVAILABLE, model.config().serverName());
        }
        return committed;
    }

    /** As {@link #current}, but it may lack the jobs that have just been submitted, and so waits for no owner. */
    public ReadModel committed() {
        if (!follower.awaitCurrent(BARRIER_PATIENCE)) {
            throw Outage.of(PbsError.UNAVAILABLE, model.config().serverName());
        }
        return model;
    }

    /** As {@link #current}, but only for what admission owns: the configuration and tokens. */
    public ReadModel configured() {
        if (!follower.awaitCurrent(EventReader.partitionOf(ShardId.ADMISSION), BARRIER_PATIENCE)) {
            throw Outage.of(PbsError.UNAVAILABLE, model.config().serverName());
        }
        return model;
    }

    /** The read model as it is, which may be a moment behind. */
    public ReadModel latest() {
        return model;
    }

    /** How many committed offsets are still to be read. It asks Kafka. */
    public long lag() {
        return follower.lag();
    }

    /** Waits for the whole log to be read, however long it is. False if the reading has stalled. */
    public boolean catchUp(Consumer<String> progress) {
        long first = follower.progress();
        long before = -1;
        Instant moved = Instant.now();
        while (!follower.awaitCurrent(Duration.ofSeconds(3))) {
            long now = follower.progress();
            if (now != before) {
                moved = Instant.now();
            } else if (moved.plus(follower.isStuck() ? BARRIER_PATIENCE : LONGEST_OUTAGE)
                    .isBefore(Instant.now())) {
                return false;
            }
            before = now;
            progress.accept("Read " + (now - first) + " records of the event log");
        }
        return true;
    }

    @Override
    public void close() {
        follower.close();
        answers.abandon();
    }
}
