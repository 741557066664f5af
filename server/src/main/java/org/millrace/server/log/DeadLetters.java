package org.millrace.server.log;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.millrace.schemas.codec.UnreadableRecordException;
import org.millrace.schemas.topic.DeadLetter;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.TopicFollower;

/**
 * Follows the dead-letter topic. Letters are numbered from 1 in its order. A record with no value, keyed
 * {@code resent/N} or {@code dismissed/N}, settles letter N.
 */
public final class DeadLetters implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Pattern SETTLEMENT = Pattern.compile("(resent|dismissed)/(\\d{1,9})");

    public enum State {
        OPEN,
        RESENT,
        DISMISSED;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * A letter without its command's bytes, of which there may be many.
     *
     * @param offset in the dead-letter topic
     * @param internal it came from one of Millrace's own parts, so some work is left undone
     */
    public record Entry(int number, long offset, DeadLetter letter, boolean internal, State state) {
        public boolean isAlarm() {
            return internal && state == State.OPEN;
        }
    }

    private final Wire wire;
    private final List<Entry> entries = new ArrayList<>();
    private final TopicFollower follower;

    public DeadLetters(KafkaAccess kafka, Wire wire) {
        this.wire = wire;
        follower = new TopicFollower(
                "dead-letters", kafka, Map.of(new TopicPartition(Topics.DEAD_LETTERS, 0), 0L), this::read);
        follower.start();
    }

    static String settlementKey(int number, State state) {
        return state.word() + "/" + number;
    }

    private void read(ConsumerRecord<String, byte[]> record) {
        Matcher settlement = SETTLEMENT.matcher(String.valueOf(record.key()));
        if (settlement.matches()) {
            settle(
                    Integer.parseInt(settlement.group(2)),
                    State.valueOf(settlement.group(1).toUpperCase(Locale.ROOT)));
            return;
        }
        DeadLetter letter = decode(record);
        add(record.offset(), letter, wire.isInternal(letter.value()));
    }

    private DeadLetter decode(ConsumerRecord<String, byte[]> record) {
        try {
            return wire.deadLetters().decode(record.value());
        } catch (UnreadableRecordException garbage) {
            Instant at = Instant.ofEpochMilli(record.timestamp());
            String reason = String.valueOf(garbage.getMessage());
            return new DeadLetter(at, record.topic(), 0, record.offset(), "", new byte[0], reason);
        }
    }

    private synchronized void add(long offset, DeadLetter whole, boolean internal) {
        DeadLetter letter = new DeadLetter(
                whole.at(), whole.topic(), whole.partition(), whole.offset(), whole.key(), new byte[0], whole.reason());
        entries.add(new Entry(entries.size() + 1, offset, letter, internal, State.OPEN));
    }

    private synchronized void settle(int number, State state) {
        if (number >= 1 && number <= entries.size()) {
            Entry open = entries.get(number - 1);
            entries.set(number - 1, new Entry(number, open.offset(), open.letter(), open.internal(), state));
        }
    }

    /** All that were committed before this call. */
    public List<Entry> current() {
        if (!follower.awaitCurrent(PATIENCE)) {
            throw new KafkaException("cannot read " + Topics.DEAD_LETTERS);
        }
        return latest();
    }

    private synchronized List<Entry> latest() {
        return List.copyOf(entries);
    }

    /** What an admin must look into. It does not wait for Kafka. */
    public List<String> alarms() {
        long lost = latest().stream().filter(Entry::isAlarm).count();
        String what = lost == 1 ? "1 message between owners was" : lost + " messages between owners were";
        return lost == 0 ? List.of() : List.of(what + " not processed; see `millrace dead-letters`");
    }

    @Override
    public void close() {
        follower.close();
    }
}
