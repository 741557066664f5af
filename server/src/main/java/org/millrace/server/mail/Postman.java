package org.millrace.server.mail;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.mail.MailCommand;
import org.millrace.schemas.mail.MailRow;
import org.millrace.server.instance.Holdings;
import org.millrace.server.thread.DaemonThreads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the letters of the job shards that this server holds. It sends one only when the shard has granted it, which
 * happens once. So no letter goes twice, and a crash loses at most the one in hand.
 */
public final class Postman implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Postman.class);
    private static final Duration PAUSE = Duration.ofMillis(500);
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(10);

    private final Layout layout;
    private final ReadModel model;
    private final Holdings holdings;
    private final BiFunction<Address, Command, CompletableFuture<Answer>> shards;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("postman"));
    private String missingMailer = "";

    public Postman(
            Layout layout,
            ReadModel model,
            Holdings holdings,
            BiFunction<Address, Command, CompletableFuture<Answer>> shards) {
        this.layout = layout;
        this.model = model;
        this.holdings = holdings;
        this.shards = shards;
    }

    public void start() {
        var unused = timer.scheduleWithFixedDelay(this::emptyOutboxes, 0, PAUSE.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** One letter from each shard in turn, so that one array's mail does not hold back everyone's. */
    private void emptyOutboxes() {
        try {
            for (boolean more = true; more; ) {
                more = false;
                for (Address shard : layout.oneAddressPerJobShard()) {
                    more |= !timer.isShutdown() && holdings.holds(shard) && deliverFirst(shard);
                }
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException failure) {
            LOG.warn("Cannot send mail now: {}", failure.toString());
        }
    }

    /** False if no letter left the outbox. */
    private boolean deliverFirst(Address shard) throws InterruptedException {
        Optional<MailRow.WaitingLetter> due = model.firstLetter(layout.shardOf(shard))
                .filter(first -> !first.due().isAfter(Instant.now()));
        if (due.isEmpty()) {
            return false;
        }
        MailRow.WaitingLetter waiting = due.get();
        Sendmail sendmail = Sendmail.of(model.config().server());
        if (!isUsable(sendmail)
                || ask(shard, new MailCommand.TakeLetter(waiting.due(), waiting.number()))
                                .code()
                        != 0) {
            return false;
        }
        if (sendmail.send(waiting.letter()) == Sendmail.Outcome.PUT_OFF) {
            Answer answer = ask(shard, new MailCommand.ReturnLetter(waiting));
            if (answer.code() != 0) {
                LOG.warn("Mail for {} is given up: {}", waiting.letter().subject(), answer.text());
            }
        }
        return true;
    }

    private boolean isUsable(Sendmail sendmail) {
        if (sendmail.isTurnedOff()) {
            return false;
        }
        boolean installed = sendmail.isInstalled();
        if (!installed && !missingMailer.equals(sendmail.program())) {
            LOG.warn(
                    "Mail waits, as there is no program {}. Install one, or set the server's mailer",
                    sendmail.program());
        }
        missingMailer = installed ? "" : sendmail.program();
        return installed;
    }

    private Answer ask(Address shard, Command command) {
        return shards.apply(shard, command).join();
    }

    /** Waits for the letter in hand. */
    @Override
    public void close() {
        timer.shutdown();
        try {
            if (!timer.awaitTermination(TIME_TO_FINISH.toSeconds(), TimeUnit.SECONDS)) {
                timer.shutdownNow();
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }
}
