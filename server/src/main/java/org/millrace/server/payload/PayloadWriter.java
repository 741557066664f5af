package org.millrace.server.payload;

import java.util.concurrent.CompletableFuture;
import org.millrace.schemas.codec.WireFormat;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.payload.PayloadPiece;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.kafka.KafkaAccess;

/** Writes jobs' scripts and environments to the payload topic, and deletes them from it. */
public final class PayloadWriter {
    private final KafkaAccess kafka;
    private final WireFormat<PayloadPiece> format;

    public PayloadWriter(KafkaAccess kafka, Wire wire) {
        this.kafka = kafka;
        this.format = wire.payloads();
    }

    /** Completes, with the number of its pieces, once all are stored. */
    public CompletableFuture<Integer> write(String name, Payload payload) {
        CompletableFuture<?>[] pieces = PayloadPiece.split(payload).stream()
                .map(piece ->
                        kafka.write(Topics.PAYLOADS, 0, PayloadPiece.key(name, piece.index()), format.encode(piece)))
                .toArray(CompletableFuture<?>[]::new);
        return CompletableFuture.allOf(pieces).thenApply(stored -> pieces.length);
    }

    public void delete(String name, int pieces) {
        // The first piece goes last, so that a deletion which is cut short is found and finished at the next start.
        for (int index = pieces - 1; index >= 0; index--) {
            deletePiece(PayloadPiece.key(name, index));
        }
    }

    void deletePiece(String key) {
        var unused = kafka.write(Topics.PAYLOADS, 0, key, null);
    }
}
