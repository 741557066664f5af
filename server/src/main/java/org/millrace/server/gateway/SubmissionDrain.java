package org.millrace.server.gateway;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.millrace.model.access.Identity;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommonCommand;
import org.millrace.schemas.envelope.Layout;
import org.millrace.server.events.OpenSubmissions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Closes the open submissions whose answers this server will not hear: those from before its start, and any whose answer
 * it has forgotten. It sends a command along a submission's way, behind them, and waits for that to be answered.
 */
public final class SubmissionDrain implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SubmissionDrain.class);
    private static final Duration PERIOD = Duration.ofSeconds(10);

    private final OpenSubmissions open;
    private final Commander commander;
    private final Identity account;
    private final Layout layout;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "submission-drain"));
    private long placeAtLastLook;

    public SubmissionDrain(OpenSubmissions open, Commander commander, Identity account, Layout layout) {
        this.open = open;
        this.commander = commander;
        this.account = account;
        this.layout = layout;
    }

    /** Returns after the first try. */
    public void start() {
        drainIfStuck();
        var unused = timer.scheduleWithFixedDelay(
                this::drainIfStuck, PERIOD.toMillis(), PERIOD.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void drainIfStuck() {
        try {
            if (!open.isClosedThrough(placeAtLastLook)) {
                drain();
            }
        } catch (RuntimeException failure) {
            LOG.warn("Reads of jobs wait, since not every shard answers: {}", failure.toString());
        }
        placeAtLastLook = open.lastPlace();
    }

    /** Returns once the submissions that are waiting now are jobs or refused, and throws if they are not. */
    public void drain() {
        long place = open.lastPlace();
        tick(List.of(Address.ADMISSION));
        tick(layout.oneAddressPerJobShard());
        open.closeThrough(place);
    }

    private void tick(List<Address> owners) {
        List<CompletableFuture<Answer>> answers = owners.stream()
                .map(owner -> commander.ask(account, owner, new CommonCommand.Tick()))
                .toList();
        answers.forEach(CompletableFuture::join);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
