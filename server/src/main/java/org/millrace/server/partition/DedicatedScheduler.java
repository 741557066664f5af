package org.millrace.server.partition;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.model.policy.Scheds;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.instance.Instance;
import org.millrace.server.kafka.ClientSettingsCheck;
import org.millrace.server.kafka.GroupSettings;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.OwnerStreams;
import org.millrace.server.kafka.Owners;
import org.millrace.server.kafka.SchedulerAssignor;

/** Runs one sched's stream outside any server. It joins the servers' application for it, and is preferred to them. */
public final class DedicatedScheduler implements AutoCloseable {
    private static final String MEMBER_PREFIX = "pbs_sched-";
    /** A little more than it takes Kafka to notice that a member has died. */
    private static final Duration TIME_TO_VANISH = Duration.ofSeconds(8);

    private static final long LOOK_EVERY_MILLIS = 250;

    private final String sched;
    private final KafkaAccess kafka;
    private final Wire wire;
    private final Properties member;
    private final Path stores;
    private final String memberName = MEMBER_PREFIX + UUID.randomUUID();
    private final CountDownLatch stopWanted = new CountDownLatch(1);
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile boolean failed;

    /** @param stores an empty folder of its own */
    public DedicatedScheduler(String sched, KafkaAccess kafka, Wire wire, Properties client, Path stores) {
        ClientSettingsCheck.require(client);
        this.sched = sched;
        this.kafka = kafka;
        this.wire = wire;
        this.stores = stores;
        member = GroupSettings.forMember(Instance.localHost() + ":" + SchedulerAssignor.DEDICATED_PORT, client);
    }

    /** Serves whichever partition the sched has, until this is closed. Fails if the sched is deleted or has none. */
    public void run(Consumer<String> progress) throws InterruptedException {
        try (ConfigFeed config = new ConfigFeed(kafka, wire)) {
            while (stopWanted.getCount() > 0) {
                serve(partitionIn(config.latest()), config, progress);
            }
        } finally {
            stopped.countDown();
        }
        if (failed) {
            throw new KafkaException("the scheduler's stream has stopped for good");
        }
    }

    private ShardId partitionIn(Config config) {
        return Scheds.partitionOf(Scheds.require(config, sched))
                .map(ShardId::scheduler)
                .orElseThrow(() -> PbsError.BAD_VALUE.exception().advising("sched " + sched + " serves no partition"));
    }

    private void serve(ShardId scheduler, ConfigFeed config, Consumer<String> progress) throws InterruptedException {
        requireVacant(scheduler);
        Layout layout = Owners.layoutIn(kafka);
        try (OwnerStreams streams = new OwnerStreams(kafka, layout, wire, memberName, stores, member, this::giveUp)) {
            streams.host(scheduler);
            boolean joined = false;
            while (!stopWanted.await(LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS)
                    && partitionIn(config.latest()).equals(scheduler)) {
                if (!joined && !streams.members(scheduler).isEmpty()) {
                    joined = true;
                    // Of two that start together, the same one gives way in the eyes of both.
                    if (rivals(scheduler).stream().anyMatch(rival -> rival.compareTo(memberName) < 0)) {
                        throw PbsError.SCHED_CONNECTED.exception();
                    }
                    progress.accept("Sched " + sched + " now runs here, for partition " + scheduler.partition() + ".");
                }
            }
        }
    }

    private void requireVacant(ShardId scheduler) throws InterruptedException {
        Instant deadline = Instant.now().plus(TIME_TO_VANISH);
        while (!rivals(scheduler).isEmpty() && !stopWanted.await(LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS)) {
            if (Instant.now().isAfter(deadline)) {
                throw PbsError.SCHED_CONNECTED.exception();
            }
        }
    }

    private List<String> rivals(ShardId scheduler) {
        try {
            return KafkaAccess.await(kafka.admin()
                            .describeConsumerGroups(List.of(Owners.application(scheduler)))
                            .all())
                    .values()
                    .stream()
                    .flatMap(group -> group.members().stream())
                    .map(MemberDescription::groupInstanceId)
                    .flatMap(Optional::stream)
                    .filter(name -> name.startsWith(MEMBER_PREFIX) && !name.startsWith(memberName))
                    .toList();
        } catch (GroupIdNotFoundException notYetHosted) {
            return List.of();
        }
    }

    private void giveUp() {
        failed = true;
        stopWanted.countDown();
    }

    /** Returns once the stream has been handed back to the servers. */
    @Override
    public void close() {
        stopWanted.countDown();
        try {
            stopped.await();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
