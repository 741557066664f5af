package org.millrace.agent.run;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.RunRecord;

/** Holds the process that deals with an ended run's files to its time limit. A copy may hang for good. */
final class Delivery {
    /** After that, a process that is stuck in the kernel is left to itself. */
    private static final Duration TIME_TO_DIE = Duration.ofSeconds(10);

    private static final int ATTEMPTS = 2;

    private Delivery() {}

    /** Whether the files have been dealt with, or that has been tried often enough. */
    static boolean isOver(RunRecord record) {
        return record.isFinished() || record.finishAttempts() >= ATTEMPTS;
    }

    /** For a run whose record is locked. Returns whether to stop waiting for the lock. */
    static boolean enforce(Duration limit, RunFiles files, RunRecord record) throws IOException {
        RunRecord.Finisher finisher = record.finisher().orElse(null);
        // The record has whole seconds.
        Duration over = finisher == null
                ? Duration.ZERO
                : Duration.between(finisher.since().plus(limit).plusSeconds(1), Instant.now());
        if (finisher == null || over.isNegative() || record.isFinished()) {
            return false;
        }
        if (record.overdueSeconds().isEmpty()) {
            files.appendToRecord(RunRecord.OVERDUE, Long.toString(limit.toSeconds()));
            kill(finisher);
            return false;
        }
        kill(finisher);
        return over.compareTo(TIME_TO_DIE) > 0;
    }

    private static void kill(RunRecord.Finisher finisher) {
        ProcessHandle.of(finisher.pid()).stream()
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
    }
}
