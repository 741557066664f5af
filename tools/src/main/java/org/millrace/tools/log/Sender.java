package org.millrace.tools.log;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.payload.Payload;
import org.millrace.server.events.Answers;
import org.millrace.server.events.Promises;
import org.millrace.server.gateway.Commander;
import org.millrace.server.gateway.DiskReserve;
import org.millrace.server.payload.PayloadWriter;
import org.millrace.server.payload.Payloads;

/** Writes requests to Kafka in the order that they are given, without waiting for their answers. It is for one thread. */
final class Sender implements AutoCloseable {
    private record Written(CompletableFuture<Answer> answer) {}

    private final Commander commander;
    private final Answers answers;
    private final PayloadWriter payloads;
    private final DiskReserve disk;

    /** Kafka's own threads must never wait for a write. */
    private final ExecutorService writer = Executors.newSingleThreadExecutor();

    /** By user and request id. */
    private final Map<List<String>, CompletableFuture<Answer>> inFlight = new ConcurrentHashMap<>();

    private CompletableFuture<?> lastWritten = CompletableFuture.completedFuture(null);

    Sender(ClusterLog log, Answers answers, DiskReserve disk) {
        this.commander = new Commander(log.kafka(), log.wire(), log.layout(), answers, new Promises());
        this.answers = answers;
        this.payloads = new PayloadWriter(log.kafka(), log.wire());
        this.disk = disk;
    }

    /** The result fails only if the outcome is unknown. */
    CompletableFuture<Answer> send(CommandLines.Request request) {
        Origin origin = Commander.origin(request.caller(), request.requestId());
        List<String> name = List.of(request.caller().user(), request.requestId());
        CompletableFuture<Answer> earlier = inFlight.get(name);
        if (earlier != null) {
            return earlier;
        }
        Optional<Answer> given = answers.find(origin);
        if (given.isPresent()) {
            return CompletableFuture.completedFuture(given.get());
        }
        Payload payload = request.payload();
        CompletableFuture<Answer> answer =
                payload != null && request.command() instanceof AdmissionCommand.Submit submit
                        ? submit(origin, submit, payload)
                        : inTurn(CompletableFuture.completedFuture(null), origin, request.command());
        inFlight.put(name, answer);
        var unused = answer.whenComplete((result, failure) -> inFlight.remove(name));
        return answer;
    }

    private CompletableFuture<Answer> submit(Origin origin, AdmissionCommand.Submit command, Payload payload) {
        disk.checkRoomForJobs();
        CompletableFuture<Integer> pieces = payloads.write(command.payload(), payload);
        return inTurn(pieces, origin, command)
                .thenCombineAsync(
                        pieces,
                        (answer, count) -> {
                            if (Payloads.isNeedlessAfter(answer)) {
                                payloads.delete(command.payload(), count);
                            }
                            return answer;
                        },
                        writer);
    }

    /** Writes the command once its payload is stored and all earlier commands are written. */
    private CompletableFuture<Answer> inTurn(CompletableFuture<?> stored, Origin origin, UserCommand command) {
        CompletableFuture<Written> written =
                lastWritten.thenCombineAsync(stored, (earlier, payload) -> new Written(write(origin, command)), writer);
        lastWritten = written.handle((done, failure) -> true);
        return written.thenCompose(Written::answer);
    }

    private CompletableFuture<Answer> write(Origin origin, UserCommand command) {
        try {
            return commander.request(origin, command);
        } catch (PbsException tooLarge) {
            return CompletableFuture.completedFuture(Answer.refusing(tooLarge));
        }
    }

    @Override
    public void close() {
        writer.shutdown();
    }
}
