package org.millrace.server.gateway;

import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.millrace.model.Limits;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.Screening;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.topic.Topics;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.events.Answers;
import org.millrace.server.events.OpenSubmissions;
import org.millrace.server.events.Promises;
import org.millrace.server.events.RequestName;
import org.millrace.server.kafka.KafkaAccess;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes commands to their owners' topics, and finds their answers among the events. */
public final class Commander {
    /** How long a request may take to reach its owner, and how long its caller waits here. */
    public static final Duration DEADLINE = Duration.ofSeconds(60);

    private static final Logger LOG = LoggerFactory.getLogger(Commander.class);

    private static final Pattern REQUEST_ID = Pattern.compile("[\\x21-\\x7e]{1,200}");

    private static final int MOST_AT_THE_GATE = 2000;

    private final KafkaAccess kafka;
    private final Wire wire;
    private final Layout layout;
    private final Answers answers;
    private final Promises promises;
    private final FloodGate floods = new FloodGate();
    private final Semaphore placesAtTheGate = new Semaphore(MOST_AT_THE_GATE);
    private volatile Watcher watcher = (command, answer, time) -> {};

    /** Told how each user's command has ended, on one of Kafka's threads. */
    public interface Watcher {
        /** @param answer null if the outcome is unknown */
        void ended(UserCommand command, @Nullable Answer answer, Duration time);
    }

    public Commander(KafkaAccess kafka, Wire wire, Layout layout, Answers answers, Promises promises) {
        this.promises = promises;
        this.kafka = kafka;
        this.wire = wire;
        this.layout = layout;
        this.answers = answers;
    }

    public void watch(Watcher watcher) {
        this.watcher = watcher;
    }

    public static Origin origin(Identity caller, String requestId) {
        return new Origin(
                caller,
                requestId,
                Instant.ofEpochMilli(System.currentTimeMillis()).plus(DEADLINE));
    }

    public static void checkRequestId(String requestId) {
        if (!REQUEST_ID.matcher(requestId).matches()) {
            throw PbsError.INVALID_REQUEST
                    .exception()
                    .advising("a request id is 1 to 200 ASCII characters, with no blanks");
        }
    }

    /** Sends a user's command. The result fails only if the outcome is unknown. */
    public CompletableFuture<Answer> request(Origin origin, UserCommand command) {
        return watched(
                command,
                write(command.address(), new CommandRecord(origin, false, command))
                        .thenCompose(offset -> answers.await(origin)));
    }

    /** As {@link #request}, but a promise is as good as the answer, once the command is stored. */
    CompletableFuture<Answer> submit(Origin origin, AdmissionCommand.Submit command) {
        RequestName name = RequestName.of(origin);
        CommandRecord record = new CommandRecord(origin, false, command);
        return watched(
                command,
                promises.during(
                        name,
                        promise -> write(command.address(), record, OpenSubmissions.mark(name))
                                .thenCompose(
                                        offset -> answers.await(origin).applyToEither(promise, answer -> answer))));
    }

    private CompletableFuture<Answer> watched(UserCommand command, CompletableFuture<Answer> result) {
        long began = System.nanoTime();
        return result.whenComplete(
                (answer, failure) -> watcher.ended(command, answer, Duration.ofNanos(System.nanoTime() - began)));
    }

    /** Sends one of the server's own commands, for an answer. It sets off no hooks. */
    public CompletableFuture<Answer> ask(Identity account, Address to, Command command) {
        Origin origin = origin(account, UUID.randomUUID().toString()).screened(Screening.UNCHANGED);
        return write(to, new CommandRecord(origin, true, command)).thenCompose(offset -> answers.await(origin));
    }

    /** Sends one of the server's own commands, which its sender repeats until it sees the effect. */
    public void tell(Address to, Command command) {
        var unused = write(to, new CommandRecord(null, true, command)).whenComplete((offset, failure) -> {
            if (failure != null) {
                LOG.warn("Cannot send {} to {}: {}", command.getClass().getSimpleName(), to, failure.toString());
            }
        });
    }

    /** As {@link #tell}, for a command that comes in floods, and that later ones may overtake. */
    public void tellSoon(Address to, Command command) {
        // With no place left, Kafka is in trouble, and the caller is to wait for it.
        boolean waits = floods.arrive(System.nanoTime()) && placesAtTheGate.tryAcquire();
        FloodGate.passage(waits).execute(() -> {
            if (waits) {
                placesAtTheGate.release();
            }
            tell(to, command);
        });
    }

    private CompletableFuture<Long> write(Address to, CommandRecord record, Header... headers) {
        ShardId shard = layout.shardOf(to);
        byte[] bytes = wire.commands(shard).encode(record);
        if (bytes.length > Limits.RECORD_BYTES) {
            throw PbsError.TOO_LARGE
                    .exception()
                    .advising("it takes " + bytes.length + " bytes, and the limit is " + Limits.RECORD_BYTES);
        }
        return kafka.write(Topics.commands(shard), shard.number(), to.key(), bytes, headers);
    }
}
