package org.millrace.tools.log;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.envelope.Answer;
import org.millrace.server.events.AnswerFeed;
import org.millrace.server.gateway.DiskReserve;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.server.snapshot.Restoration;
import org.millrace.tools.launcher.daemon.LocalCluster;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "send",
        description = {
            "Write commands, one line of JSON each, straight to Kafka, and print their answers in the same order.",
            "A line has a command, and may have a requestId and a user; a Submit also has a script, and may have"
                    + " arguments and an environment. The exit status is 0 only if every line succeeded. For managers only."
        },
        footer = {
            "%nExample:",
            "  echo '{\"command\":{\"type\":\"Submit\"},\"script\":\"sleep 5\"}' | millrace send",
            "  echo '{\"command\":{\"type\":\"Hold\",\"job\":\"7\",\"types\":\"u\"}}' | millrace send"
        })
public final class SendCommand implements Callable<Integer> {
    static final Answer UNANSWERED = Answer.refusing(PbsError.OUTCOME_UNKNOWN
            .exception()
            .advising("no answer came in time; a line with the same requestId is safe to send again"));

    private static final int MOST_IN_FLIGHT = 1000;

    /** A line whose answer is still to be printed. One that could not be read has no request id. */
    private record Pending(long line, @Nullable String requestId, CompletableFuture<Answer> answer) {}

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "Default, or -: standard input.")
    String file = "-";

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "Act as this user on lines that name none. Default: you.")
    @Nullable
    String user;

    private final BlockingQueue<Optional<Pending>> pending = new ArrayBlockingQueue<>(MOST_IN_FLIGHT);

    @Override
    public Integer call() throws Exception {
        LocalCluster cluster = LocalCluster.find();
        LocalAccounts accounts = new LocalAccounts();

        try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Path.of(file));
                ClusterLog log = ClusterLog.of(cluster);
                AnswerFeed feed = new AnswerFeed(
                        log.kafka(), log.wire(), log.shards(), Restoration.trimmedAnswers(log.kafka(), log.wire()));
                Sender sender = new Sender(
                        log, feed.answers(), new DiskReserve(cluster.home().root()))) {
            CommandLines parser = new CommandLines(
                    accounts::identify,
                    user == null ? accounts.self().user() : user,
                    System.getProperty("user.dir"),
                    JobNames.of(cluster),
                    log.layout(),
                    log.shards());
            FutureTask<Void> sending = new FutureTask<>(() -> {
                sendAll(new InputLines(in, CommandLines.MOST_BYTES), parser, sender);
                return null;
            });
            Thread thread = new Thread(sending, "send");
            thread.setDaemon(true);
            thread.start();
            boolean allSucceeded = printAnswers();
            sending.get();
            return allSucceeded ? 0 : 1;
        }
    }

    private void sendAll(InputLines lines, CommandLines parser, Sender sender)
            throws IOException, InterruptedException {
        try {
            for (Optional<InputLines.Line> line = lines.next(); line.isPresent(); line = lines.next()) {
                pending.put(Optional.of(send(line.get(), parser, sender)));
            }
        } finally {
            pending.put(Optional.empty());
        }
    }

    private static Pending send(InputLines.Line line, CommandLines parser, Sender sender) {
        try {
            CommandLines.Request request = parser.parse(line.text());
            return new Pending(line.number(), request.requestId(), sender.send(request));
        } catch (PbsException refusal) {
            return new Pending(line.number(), null, CompletableFuture.completedFuture(Answer.refusing(refusal)));
        }
    }

    /** Goes on if the output's reader has gone, since the exit status must still speak for every line. */
    private boolean printAnswers() throws InterruptedException {
        Output out = new Output();
        boolean allSucceeded = true;
        for (Optional<Pending> next = pending.take(); next.isPresent(); next = pending.take()) {
            Answer answer =
                    next.get().answer().exceptionally(silence -> UNANSWERED).join();
            allSucceeded &= answer.code() == 0;
            out.print(List.of(asJson(next.get(), answer)));
        }
        return allSucceeded;
    }

    private static String asJson(Pending line, Answer answer) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("line", line.line())
                .put("requestId", line.requestId())
                .put("code", answer.code())
                .put("text", answer.text());
        return (answer.advice().isEmpty() ? json : json.put("advice", answer.advice())).toString();
    }
}
