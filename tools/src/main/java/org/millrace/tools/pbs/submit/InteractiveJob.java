package org.millrace.tools.pbs.submit;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Futures;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Status;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.RawTerminal;
import org.millrace.tools.pbs.submit.text.Refusal;

/** {@code qsub -I} after the submission: waits for the job, and joins the caller's terminal to it until it ends. */
final class InteractiveJob {
    /** The agent ends a job whose qsub it has not heard from for several of these. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(2);

    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);
    private static final Duration TIME_TO_DELETE = Duration.ofSeconds(3);

    /** From here on, a status is more likely the system's doing than the user's. */
    private static final int FIRST_UNUSUAL_STATUS = 126;

    private final String id;
    private final Caller caller;
    private final RawTerminal terminal;
    private final Ifl pbs;
    private final String session;
    private final AtomicBoolean over = new AtomicBoolean();

    /** The read that is under way, for a failure in typing to end. */
    private volatile CompletableFuture<StreamReply> reading = new CompletableFuture<>();

    private volatile @Nullable PbsException typingFailure;

    InteractiveJob(String id, Caller caller, RawTerminal terminal, Ifl pbs) {
        this.id = id;
        this.caller = caller;
        this.terminal = terminal;
        this.pbs = pbs;
        this.session = terminal.session();
    }

    /** Returns when the job has ended. Whatever else ends this process deletes the job. */
    void attend() {
        terminal.atExit(this::deleteUnlessOver);
        try {
            say("waiting for job " + id + " to start");
            awaitTerminal();
            say("job " + id + " ready\n");
            converse();
            over.set(true);
        } finally {
            deleteUnlessOver();
        }
        reportEnd();
    }

    private void awaitTerminal() {
        String states = "RHF";
        while (true) {
            Status job = pbs.awaitJob(id, states, LONGEST_SILENCE);
            String state = job.get("job_state").orElse("");
            if (state.equals("F")) {
                throw new Refusal(
                        Refusal.FAILURE,
                        "job " + id + " apparently deleted",
                        job.get("comment").orElse(""));
            } else if (state.equals("H") && states.contains("H")) {
                say("job " + id + " is held"
                        + job.get("comment").map(text -> ": " + text).orElse(""));
                states = "RF";
            } else if (state.equals("R") && await(write(0, new byte[0])).state() == StreamReply.State.OPEN) {
                return;
            }
        }
    }

    private void converse() {
        terminal.takeOver();
        try {
            var unused = CompletableFuture.runAsync(this::passKeysOn);
            StreamReply reply = StreamReply.NOT_YET;
            for (long position = 0; reply.state() != StreamReply.State.ENDED; position += reply.output().length) {
                reading = pbs.stream(new StreamRequest.ReadTerminal(id, session, position));
                Optional.ofNullable(typingFailure).ifPresent(reading::completeExceptionally);
                reply = await(reading);
                terminal.show(reply.output());
            }
        } catch (PbsException failure) {
            if (!hasEnded(failure)) {
                throw new Refusal(
                        Refusal.FAILURE, "the connection to job " + id + " is lost, which ends it", failure.advice());
            }
        } finally {
            terminal.restore();
            caller.out().println();
            caller.out().flush();
        }
    }

    /** On a thread of its own, so that the agent hears from it even while the screen takes no output. */
    private void passKeysOn() {
        try {
            long position = 0;
            while (!over.get()) {
                byte[] keys = terminal.readKeys(HEARTBEAT)
                        .orElseThrow(() -> PbsError.SYSTEM.exception().advising("the terminal has hung up"));
                long end = position + keys.length;
                do {
                    // Until the job has read what it was given before, the agent waits a while and takes none.
                    position = Math.max(position, await(write(position, keys)).next());
                } while (position < end);
            }
        } catch (PbsException failure) {
            if (!hasEnded(failure)) {
                typingFailure = failure;
                reading.completeExceptionally(failure);
            }
        }
    }

    private CompletableFuture<StreamReply> write(long position, byte[] keys) {
        RawTerminal.Size size = terminal.size();
        return pbs.stream(new StreamRequest.WriteTerminal(id, session, position, keys, size.rows(), size.columns()));
    }

    private static StreamReply await(CompletableFuture<StreamReply> reply) {
        return Futures.join(reply.orTimeout(LONGEST_SILENCE.toSeconds(), TimeUnit.SECONDS)
                .exceptionally(failure -> {
                    throw failure instanceof TimeoutException
                            ? PbsError.UNAVAILABLE
                                    .exception()
                                    .advising("nothing has been heard of it for " + LONGEST_SILENCE.toSeconds()
                                            + " seconds")
                            : new CompletionException(
                                    failure instanceof CompletionException ? failure.getCause() : failure);
                }));
    }

    private static boolean hasEnded(PbsException failure) {
        return failure.error() == PbsError.JOB_FINISHED || failure.error() == PbsError.UNKNOWN_JOB;
    }

    private void reportEnd() {
        say("job " + id + " completed");
        try {
            Status job = pbs.awaitJob(id, "F", LONGEST_SILENCE);
            int status = job.get("Exit_status").map(Integer::valueOf).orElse(0);
            if (status < 0 || status >= FIRST_UNUSUAL_STATUS) {
                job.get("comment").ifPresent(this::say);
            }
        } catch (PbsException failure) {
            if (!hasEnded(failure)) {
                throw failure;
            }
        }
    }

    /** If no server takes this, the agent ends the job when it hears no more. */
    private void deleteUnlessOver() {
        if (!over.getAndSet(true)) {
            var unused = pbs.callAsync(new Call.DeleteJob(id, false, false))
                    .orTimeout(TIME_TO_DELETE.toSeconds(), TimeUnit.SECONDS)
                    .exceptionally(failure -> "")
                    .join();
        }
    }

    private void say(String line) {
        caller.out().println("qsub: " + line);
        caller.out().flush();
    }
}
