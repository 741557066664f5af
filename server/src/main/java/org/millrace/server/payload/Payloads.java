package org.millrace.server.payload;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.common.TopicPartition;
import org.millrace.model.error.PbsError;
import org.millrace.projections.Listener;
import org.millrace.schemas.codec.UnreadableRecordException;
import org.millrace.schemas.codec.WireFormat;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.payload.PayloadPiece;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.kafka.TopicFollower;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Jobs' scripts and environments, which have a topic of their own so that commands and events stay small and public. */
public final class Payloads implements Listener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Payloads.class);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** What an owner answers when it cannot read a command, decide it, or write the outcome. */
    private static final Set<Integer> CODES_OF_DEAD_LETTERS =
            Set.of(PbsError.UNKNOWN_REQUEST.code(), PbsError.INTERNAL.code(), PbsError.TOO_LARGE.code());

    private final PayloadWriter writer;
    private final WireFormat<PayloadPiece> format;
    private final PayloadCopy copy;
    private final TopicFollower follower;

    public Payloads(KafkaAccess kafka, Wire wire, Path folder) {
        writer = new PayloadWriter(kafka, wire);
        format = wire.payloads();
        copy = new PayloadCopy(folder);
        follower = new TopicFollower(
                "payloads", kafka, Map.of(new TopicPartition(Topics.PAYLOADS, 0), copy.nextOffset()), copy);
        follower.start();
    }

    /** A name that no other payload has, even if the request id is used again some day. */
    public static String newName(String user, String requestId) {
        return user + "/" + requestId + "/"
                + Long.toUnsignedString(ThreadLocalRandom.current().nextLong(), 36);
    }

    /** Whether no job can come of a submission. One whose shard made it a dead letter may be sent again. */
    public static boolean isNeedlessAfter(Answer answer) {
        return answer.code() != 0 && !CODES_OF_DEAD_LETTERS.contains(answer.code());
    }

    /** Completes once every piece is stored. */
    public CompletableFuture<Void> write(String name, Payload payload) {
        return writer.write(name, payload).thenAccept(pieces -> {});
    }

    /** Nothing if the topic does not hold all of it, whole. */
    public Optional<Payload> read(String name) {
        return readCopy(name).or(() -> {
            if (!follower.awaitCurrent(PATIENCE)) {
                throw PbsError.UNAVAILABLE.exception();
            }
            return readCopy(name);
        });
    }

    /** Without waiting for one that has only just been written. */
    public Optional<Payload> readCopy(String name) {
        List<PayloadPiece> pieces = new ArrayList<>();
        try {
            do {
                Optional<byte[]> bytes = copy.piece(PayloadPiece.key(name, pieces.size()));
                if (bytes.isEmpty()) {
                    return Optional.empty();
                }
                pieces.add(format.decode(bytes.get()));
            } while (pieces.size() < pieces.get(0).count());
        } catch (UnreadableRecordException garbage) {
            LOG.warn("Payload {} cannot be read: {}", name, garbage.getMessage());
            return Optional.empty();
        }
        return Optional.of(PayloadPiece.join(pieces));
    }

    /** Deletes a payload that this server has just written. */
    public void discard(String name, Payload payload) {
        writer.delete(name, PayloadPiece.split(payload).size());
    }

    /** Deletes what is left of the payload. */
    @Override
    public void payloadReleased(String name) {
        int pieces = 0;
        while (copy.piece(PayloadPiece.key(name, pieces)).isPresent()) {
            pieces++;
        }
        writer.delete(name, pieces);
    }

    public PayloadSweep sweep(PayloadSweep.Namers namers) {
        return new PayloadSweep(copy, writer::deletePiece, namers);
    }

    @Override
    public void close() {
        follower.close();
        copy.close();
    }
}
