package org.millrace.server.log;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.codec.UnreadableRecordException;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.topic.DeadLetter;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.gateway.Commander;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.log.DeadLetters.Entry;
import org.millrace.server.log.DeadLetters.State;

/** Resends and dismisses dead letters. A letter is resent in the transaction that settles it, so only once. */
public final class DeadLetterOffice implements AutoCloseable {
    private final KafkaAccess kafka;
    private final Wire wire;
    private final DeadLetters letters;
    private final KafkaProducer<String, byte[]> producer;

    public DeadLetterOffice(KafkaAccess kafka, Wire wire, DeadLetters letters) {
        this.kafka = kafka;
        this.wire = wire;
        this.letters = letters;
        // All offices have one id, so each shuts out those that looked at the letters before it.
        producer = kafka.newTransactionalProducer(Topics.DEAD_LETTERS);
    }

    public void dismiss(int number) {
        settle(open(number), State.DISMISSED, List.of());
    }

    /** @return the new request, if the command was a user's */
    public Optional<Origin> resend(int number, List<ShardId> shards) {
        Entry entry = open(number);
        DeadLetter letter = entry.letter();
        ShardId shard = shards.stream()
                .filter(each -> Topics.commands(each).equals(letter.topic()) && each.number() == letter.partition())
                .findFirst()
                .orElseThrow(() -> cannotResend(entry, "it is not from an owner's topic"));
        CommandRecord command = renewed(entry, commandOf(entry, shard));
        byte[] bytes = wire.commands(shard).encode(command);
        settle(entry, State.RESENT, List.of(new ProducerRecord<>(letter.topic(), shard.number(), letter.key(), bytes)));
        return command.internal() ? Optional.empty() : Optional.ofNullable(command.origin());
    }

    private Entry open(int number) {
        List<Entry> all = letters.current();
        if (number < 1 || number > all.size()) {
            throw PbsError.INVALID_REQUEST.saying("there is no dead letter " + number);
        }
        Entry entry = all.get(number - 1);
        if (entry.state() != State.OPEN) {
            throw PbsError.INVALID_REQUEST.saying(
                    "dead letter " + number + " has been " + entry.state().word());
        }
        return entry;
    }

    private CommandRecord commandOf(Entry entry, ShardId shard) {
        List<byte[]> stored = new ArrayList<>();
        TopicPartition topic = new TopicPartition(Topics.DEAD_LETTERS, 0);
        kafka.read(topic, entry.offset(), entry.offset() + 1, record -> stored.add(record.value()));
        try {
            return wire.commands(shard)
                    .decode(wire.deadLetters().decode(stored.get(0)).value());
        } catch (UnreadableRecordException garbage) {
            throw cannotResend(entry, "it still cannot be read (" + garbage.getMessage() + ")");
        }
    }

    /** A user's request was answered with an error, and under its old id it would only get that answer again. */
    private static CommandRecord renewed(Entry entry, CommandRecord command) {
        Origin old = command.origin();
        if (command.internal() || old == null) {
            return command;
        }
        if (command.command() instanceof AdmissionCommand.Submit) {
            throw cannotResend(entry, "its submitter was told that it failed, and its script is not kept");
        }
        return new CommandRecord(
                Commander.origin(old.caller(), UUID.randomUUID().toString()), false, command.command());
    }

    private static PbsException cannotResend(Entry entry, String why) {
        return PbsError.INVALID_REQUEST
                .saying("dead letter " + entry.number() + " cannot be sent again: " + why)
                .advising("--dismiss " + entry.number() + " takes it off the list");
    }

    private void settle(Entry entry, State state, List<ProducerRecord<String, byte[]>> together) {
        String key = DeadLetters.settlementKey(entry.number(), state);
        producer.beginTransaction();
        together.forEach(record -> KafkaAccess.await(producer.send(record)));
        KafkaAccess.await(producer.send(new ProducerRecord<>(Topics.DEAD_LETTERS, 0, key, null)));
        producer.commitTransaction();
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(2));
    }
}
