package org.millrace.server.payload;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.schemas.codec.Leaves;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobRow;

/**
 * Deletes the payloads that no job came of: their submitter died before sending the command, or sent it twice. They
 * hold users' secrets, and nothing else would ever remove them.
 */
public final class PayloadSweep {
    static final Duration LEAST_AGE = Duration.ofHours(1);

    /** The owners' state, as far as a sweep needs it. */
    public interface Namers {
        /** Every owner's rows, with all that has been committed. */
        Stream<Row> rows();

        /** Returns once the commands that are waiting now have been decided, and throws if they have not. */
        void drain();

        /** Whether a message between owners lies among the dead letters, and may yet be sent again. */
        boolean hasDeadMessage();
    }

    private final PayloadCopy copy;
    private final Consumer<String> deletePiece;
    private final Namers namers;
    private Set<String> unnamedLastTime = Set.of();

    PayloadSweep(PayloadCopy copy, Consumer<String> deletePiece, Namers namers) {
        this.copy = copy;
        this.deletePiece = deletePiece;
        this.namers = namers;
    }

    /**
     * After a long outage an old payload may belong to a command that is still on its way from owner to owner. So one
     * goes only if two sweeps in a row find it unnamed, and the owners have nothing waiting. A dead message may be
     * a job whose submitter has its number, so none goes while there is one.
     *
     * @return how many payloads were deleted
     */
    public int run(Instant now) {
        Map<String, List<String>> old = copy.keysWrittenBefore(now.minus(LEAST_AGE)).stream()
                .collect(Collectors.groupingBy(key -> key.replaceFirst("#\\d+$", "")));
        Set<String> unnamed = unnamed(old.keySet());
        Set<String> doomed = new HashSet<>(unnamed);
        doomed.retainAll(unnamedLastTime);
        unnamedLastTime = unnamed;
        if (doomed.isEmpty() || namers.hasDeadMessage()) {
            return 0;
        }
        namers.drain();
        if (namers.hasDeadMessage()) {
            return 0;
        }
        doomed = unnamed(doomed);
        doomed.forEach(name -> requireNonNull(old.get(name)).forEach(deletePiece));
        return doomed.size();
    }

    private Set<String> unnamed(Set<String> names) {
        Set<String> left = new HashSet<>(names);
        if (!left.isEmpty()) {
            namers.rows().forEach(row -> {
                if (row instanceof Job job) {
                    left.remove(job.payload());
                } else if (row instanceof JobRow.Stub stub) {
                    left.remove(stub.payload());
                }
            });
        }
        // A name anywhere else in the state keeps a payload too. That search is slow, and seldom needed.
        if (!left.isEmpty()) {
            namers.rows()
                    .forEach(row -> Leaves.visit(row, Set.of(), (component, value) -> {
                        if (value instanceof String text) {
                            left.remove(text);
                        }
                    }));
        }
        return left;
    }
}
