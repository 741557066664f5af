package org.millrace.server.kafka;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Feeds the committed records of some partitions to a reader, on a thread of its own, and lets others wait until the
 * reader has seen all that is committed. No record is ever skipped: one that the reader fails on pauses it.
 */
public final class TopicFollower implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TopicFollower.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(5);
    private static final Duration TIME_TO_TELL_LAG = Duration.ofSeconds(20);

    /** A new record of one partition waits for all that has been fetched of the others. */
    private static final int FETCH_BYTES = 256 << 10;

    /** After a batch as large as this, more is likely to be waiting. */
    private static final int BEHIND_RECORDS = 200;

    public interface Reader {
        void read(ConsumerRecord<String, byte[]> record);

        /** After each batch of records. */
        default void batchRead() {}
    }

    private final KafkaAccess kafka;
    private final KafkaConsumer<String, byte[]> consumer;
    private volatile Set<TopicPartition> partitions;
    private final Reader reader;
    private final Thread thread;
    private final SharedLookUp<Map<TopicPartition, Long>> stableOffsets;
    private final Map<TopicPartition, SharedLookUp<Map<TopicPartition, Long>>> stableOffsetOf =
            new ConcurrentHashMap<>();
    private final UrgentReads urgent;

    private Map<TopicPartition, Long> positions;
    private volatile boolean stuck;
    private volatile boolean closed;

    /** @param from the first offset to read in each partition */
    public TopicFollower(String name, KafkaAccess kafka, Map<TopicPartition, Long> from, Reader reader) {
        this.kafka = kafka;
        this.reader = reader;
        partitions = Set.copyOf(from.keySet());
        stableOffsets = new SharedLookUp<>(() -> kafka.stableOffsets(partitions));
        urgent = new UrgentReads(kafka);
        positions = from;
        consumer = kafka.newConsumer(FETCH_BYTES);
        consumer.assign(partitions);
        from.forEach(consumer::seek);
        thread = new Thread(this::follow, "follow-" + name);
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    /** Only for the reader, on its own thread: also follows these partitions, from their start. */
    public void add(Collection<TopicPartition> more) {
        Set<TopicPartition> all = new HashSet<>(partitions);
        all.addAll(more);
        consumer.assign(all);
        more.forEach(partition -> consumer.seek(partition, 0));
        partitions = Set.copyOf(all);
    }

    private void follow() {
        while (!closed) {
            try {
                ConsumerRecords<String, byte[]> records = consumer.poll(Duration.ofSeconds(5));
                records.forEach(this::readUntilItWorks);
                if (records.count() >= BEHIND_RECORDS) {
                    urgent.readFor(consumer, this::readUntilItWorks);
                }
                untilItWorks(reader::batchRead, () -> "after a batch of " + partitions);
                publishPositions();
            } catch (WakeupException closing) {
                break;
            } catch (RuntimeException failure) {
                pause("cannot follow " + partitions, failure);
            }
        }
        urgent.close();
        consumer.close();
    }

    private void readUntilItWorks(ConsumerRecord<String, byte[]> record) {
        untilItWorks(
                () -> reader.read(record),
                () -> "at offset " + record.offset() + " of " + record.topic() + "/" + record.partition());
    }

    private void untilItWorks(Runnable step, Supplier<String> place) {
        while (!closed) {
            try {
                step.run();
                stuck = false;
                return;
            } catch (RuntimeException failure) {
                stuck = true;
                pause("paused " + place.get(), failure);
            }
        }
        throw new WakeupException();
    }

    private void pause(String what, RuntimeException failure) {
        LOG.error(what, failure);
        LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
    }

    private void publishPositions() {
        Map<TopicPartition, Long> reached = new HashMap<>();
        partitions.forEach(partition -> reached.put(partition, consumer.position(partition)));
        synchronized (this) {
            positions = reached;
            notifyAll();
        }
    }

    /** Waits until the reader has seen everything that was committed before this call. False if it has not in time. */
    public boolean awaitCurrent(Duration patience) {
        // What has just been read may have added partitions, with committed records of their own.
        return awaitEnds(stableOffsets::get, ends -> ends.size() == partitions.size(), patience);
    }

    /** The same for one of its partitions, which is read before the others meanwhile. */
    public boolean awaitCurrent(TopicPartition partition, Duration patience) {
        SharedLookUp<Map<TopicPartition, Long>> end = stableOffsetOf.computeIfAbsent(
                partition, first -> new SharedLookUp<>(() -> kafka.stableOffsets(Set.of(partition))));
        Function<Duration, Map<TopicPartition, Long>> urgentEnd = time -> {
            Map<TopicPartition, Long> wanted = end.get(time);
            urgent.await(wanted);
            return wanted;
        };
        return awaitEnds(urgentEnd, ends -> true, patience);
    }

    private boolean awaitEnds(
            Function<Duration, Map<TopicPartition, Long>> ends,
            Predicate<Map<TopicPartition, Long>> areAll,
            Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!closed && System.nanoTime() < deadline) {
            try {
                Map<TopicPartition, Long> wanted = ends.apply(Duration.ofNanos(deadline - System.nanoTime()));
                if (!awaitPositions(wanted, deadline)) {
                    return false;
                }
                if (areAll.test(wanted)) {
                    return true;
                }
            } catch (KafkaException unreachable) {
                LOG.warn("Kafka does not tell its offsets: {}", unreachable.toString());
                LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
                if (Thread.currentThread().isInterrupted()) {
                    return false;
                }
            }
        }
        return false;
    }

    private synchronized boolean awaitPositions(Map<TopicPartition, Long> wanted, long deadline) {
        try {
            while (wanted.entrySet().stream()
                    .anyMatch(end -> positions.getOrDefault(end.getKey(), 0L) < end.getValue())) {
                long left = deadline - System.nanoTime();
                if (closed || left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            return true;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Whether the reader has failed on the record that it is at. */
    public boolean isStuck() {
        return stuck;
    }

    /** How many committed offsets the reader has yet to pass. It asks Kafka. */
    public long lag() {
        Map<TopicPartition, Long> ends = stableOffsets.get(TIME_TO_TELL_LAG);
        synchronized (this) {
            return ends.entrySet().stream()
                    .mapToLong(end -> Math.max(0, end.getValue() - positions.getOrDefault(end.getKey(), 0L)))
                    .sum();
        }
    }

    /** How many offsets the reader has passed, over all partitions. It stands still while the reader does. */
    public synchronized long progress() {
        return positions.values().stream().mapToLong(Long::longValue).sum();
    }

    @Override
    public void close() {
        closed = true;
        consumer.wakeup();
        LockSupport.unpark(thread);
        synchronized (this) {
            notifyAll();
        }
        try {
            thread.join();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
