package org.millrace.server.backup;

import java.io.IOException;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.RetriableException;

/** Tries a backup again after what a busy cluster or a slow Kafka may well not do twice. */
final class Attempts {
    static final int MOST = 5;

    @FunctionalInterface
    interface Attempt<T> {
        T make() throws IOException, Setback;
    }

    static final class Setback extends Exception {
        private static final long serialVersionUID = 1;

        Setback(String why) {
            super(why);
        }
    }

    private Attempts() {}

    static <T> T untilOneWorks(Attempt<T> attempt, Consumer<String> progress) throws IOException {
        String obstacle = "";
        for (int number = 1; number <= MOST; number++) {
            try {
                return attempt.make();
            } catch (Setback setback) {
                obstacle = String.valueOf(setback.getMessage());
            } catch (KafkaException failure) {
                if (!mayPass(failure)) {
                    throw failure;
                }
                obstacle = "a request to Kafka failed ("
                        + ExceptionUtils.getRootCause(failure).getMessage() + ")";
            }
            progress.accept("Attempt " + number + " of " + MOST + " failed: " + obstacle);
        }
        throw new BackupException("no backup was made: " + obstacle + ". Try again when the cluster is quieter.");
    }

    /** A producer's epoch ends when its transaction times out. */
    private static boolean mayPass(KafkaException failure) {
        return ExceptionUtils.getThrowableList(failure).stream()
                .anyMatch(
                        cause -> cause instanceof RetriableException || cause instanceof InvalidProducerEpochException);
    }
}
