package org.millrace.server.kafka;

import java.util.List;
import org.apache.kafka.common.KafkaException;

/** Kafka, or the way to it, is set up so that a cluster could lose events. Each fault comes with its fix. */
public final class UnfitKafkaException extends KafkaException {
    private static final long serialVersionUID = 1;

    private UnfitKafkaException(String message) {
        super(message);
    }

    static void throwIfAny(List<String> faults) {
        if (!faults.isEmpty()) {
            throw new UnfitKafkaException(String.join("\n", faults));
        }
    }
}
