package org.millrace.server.partition;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.millrace.model.partition.Partitions;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.partition.PartitionCommand;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.events.EventFeed;
import org.millrace.server.gateway.Commander;
import org.millrace.server.kafka.ClusterTopics;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.OwnerStreams;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the topics of the partitions that requests wait for, and runs a scheduler for each partition that is published.
 * Every server does both: a topic that exists is left alone, and admission publishes a partition once.
 */
public final class PartitionHost implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionHost.class);
    private static final Duration RETRY = Duration.ofSeconds(5);

    private final KafkaAccess kafka;
    private final Wire wire;
    private final EventFeed events;
    private final OwnerStreams streams;
    private final Commander commander;
    private final Semaphore news = new Semaphore(0);
    private final Thread thread = new Thread(this::run, "partitions");
    private volatile boolean closed;

    public PartitionHost(KafkaAccess kafka, Wire wire, EventFeed events, OwnerStreams streams, Commander commander) {
        this.kafka = kafka;
        this.wire = wire;
        this.events = events;
        this.streams = streams;
        this.commander = commander;
        thread.setDaemon(true);
    }

    public void start() {
        events.onPartitionNews(news::release);
        thread.start();
    }

    private void run() {
        try {
            while (!closed) {
                news.drainPermits();
                if (attend()) {
                    news.acquire();
                } else {
                    var unused = news.tryAcquire(RETRY.toMillis(), TimeUnit.MILLISECONDS);
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** False while something is left to see done. */
    private boolean attend() {
        ReadModel model = events.latest();
        try {
            for (String partition : Partitions.all(model.config())) {
                if (!closed) {
                    streams.host(ShardId.scheduler(partition));
                }
            }
            List<String> awaited = model.admission(state -> state.partitions().awaited());
            if (!awaited.isEmpty()) {
                prepare(awaited);
            }
            return awaited.isEmpty();
        } catch (RuntimeException failure) {
            LOG.error("Cannot set up a partition; trying again in {} s", RETRY.toSeconds(), failure);
            return false;
        }
    }

    private void prepare(List<String> partitions) {
        List<ShardId> schedulers = partitions.stream().map(ShardId::scheduler).toList();
        ClusterTopics.ensure(kafka.admin(), schedulers);
        for (ShardId scheduler : schedulers) {
            wire.commands(scheduler).register();
            wire.events(scheduler).register();
        }
        commander.tell(Address.ADMISSION, new PartitionCommand.PublishPartitions(partitions));
    }

    @Override
    public void close() {
        closed = true;
        news.release();
    }
}
