package org.millrace.owner.stream;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.scheduler.SchedulerCommand;

/**
 * Puts a stream thread's commit off for a moment while new jobs crowd in. A commit costs much the same however little it
 * holds, and a thread that commits reads nothing. The steps of a lone job are committed at once.
 */
final class Gathering {
    /** So many new jobs within this time are a crowd. */
    static final int CROWD_SIZE = 4;

    static final Duration CROWD_TIME = Duration.ofMillis(150);
    static final Duration LENGTH = Duration.ofMillis(100);

    private static final ThreadLocal<Gathering> OF_THREAD = ThreadLocal.withInitial(Gathering::new);

    private final Deque<Long> lastArrivalsNanos = new ArrayDeque<>();
    private boolean isOn;
    private long endNanos;

    static Gathering ofThisThread() {
        return OF_THREAD.get();
    }

    /** Whether the command is the first that an owner hears of a job. */
    static boolean bringsJob(Command command) {
        return command instanceof AdmissionCommand.Submit
                || command instanceof JobCommand.Create
                || command instanceof SchedulerCommand.Offer;
    }

    void noteArrival(long nowNanos) {
        lastArrivalsNanos.addLast(nowNanos);
        if (lastArrivalsNanos.size() > CROWD_SIZE) {
            lastArrivalsNanos.removeFirst();
        }
    }

    /** After any command, since the later steps of the crowd's jobs would keep the thread committing just the same. */
    void beginIfCrowded(long nowNanos) {
        if (!isOn && isCrowded(nowNanos)) {
            isOn = true;
            endNanos = nowNanos + LENGTH.toNanos();
        }
    }

    private boolean isCrowded(long nowNanos) {
        return lastArrivalsNanos.size() == CROWD_SIZE && nowNanos - lastArrivalsNanos.getFirst() < CROWD_TIME.toNanos();
    }

    /** Zero once the commit is due, and nothing if none has been put off. */
    Optional<Duration> timeLeft(long nowNanos) {
        return isOn ? Optional.of(Duration.ofNanos(Math.max(0, endNanos - nowNanos))) : Optional.empty();
    }

    void end() {
        isOn = false;
    }
}
