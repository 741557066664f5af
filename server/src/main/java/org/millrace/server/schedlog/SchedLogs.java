package org.millrace.server.schedlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.millrace.model.config.Config;
import org.millrace.model.job.JobId;
import org.millrace.model.policy.LogClass;
import org.millrace.model.policy.Scheds;
import org.millrace.projections.Listener;
import org.millrace.scheduler.policy.WaitComments;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerEvent;
import org.millrace.server.instance.Holdings;
import org.millrace.server.thread.DaemonThreads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes each scheduler's decisions to a daily file in its {@code sched_log}. The event log has them all, so when a
 * folder is slow or broken its lines are dropped and nothing waits for it.
 */
public final class SchedLogs implements Listener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SchedLogs.class);
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("MM/dd/yyyy HH:mm:ss", Locale.ROOT);
    private static final int MOST_WAITING = 100_000;

    private final Supplier<Config> config;
    private final Holdings holdings;
    private final Instant since;
    private final ZoneId zone;
    private final Set<Path> failing = new HashSet<>();
    private final ExecutorService writer = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(MOST_WAITING),
            DaemonThreads.named("sched-log"),
            new ThreadPoolExecutor.DiscardPolicy());

    /** @param since earlier decisions are only being replayed */
    public SchedLogs(Supplier<Config> config, Holdings holdings, Instant since, ZoneId zone) {
        this.holdings = holdings;
        this.config = config;
        this.since = since;
        this.zone = zone;
    }

    @Override
    public void scheduled(String partition, EventRecord record) {
        if (!isOursToWrite(record.at())) {
            return;
        }
        if (record.event() instanceof SchedulerEvent.Allocated allocated) {
            Holding holding = allocated.holding();
            String action =
                    holding.grant() == Holding.GrantState.DEFERRED ? "Job preempts others for " : "Job placed on ";
            log(
                    partition,
                    record.at(),
                    holding.job(),
                    () -> action + holding.allocation().execVnode());
        } else if (record.event() instanceof SchedulerEvent.Explained explained) {
            log(partition, record.at(), explained.job(), () -> WaitComments.of(explained.reason()));
        } else if (record.event() instanceof SchedulerEvent.Denied denied) {
            log(partition, record.at(), denied.job(), () -> WaitComments.of(denied.reason()));
        } else if (record.event() instanceof SchedulerEvent.Attempted attempt) {
            String outcome = attempt.started() ? " is chosen" : " cannot start now";
            log(
                    LogClass.DEBUG2,
                    partition,
                    record.at(),
                    attempt.job(),
                    () -> "Alternative " + (attempt.request() + 1) + outcome);
        }
    }

    @Override
    public void suspended(JobEvent.Suspended event, Instant at) {
        if (isOursToWrite(at)) {
            log(
                    LogClass.DEBUG2,
                    event.byVnode().partition(),
                    at,
                    event.job(),
                    () -> "Job suspended, releasing " + event.release().byVnode(event.byVnode()));
        }
    }

    /** Servers may share the folder, so only one of them writes. */
    private boolean isOursToWrite(Instant at) {
        return !at.isBefore(since) && holdings.holds(Address.ADMISSION);
    }

    private void log(String partition, Instant at, JobId job, Supplier<String> decision) {
        log(LogClass.SCHED, partition, at, job, decision);
    }

    private void log(LogClass kind, String partition, Instant at, JobId job, Supplier<String> decision) {
        Config now = config.get();
        if (!kind.isWanted(now, partition)) {
            return;
        }
        Scheds.serving(now, partition).flatMap(sched -> sched.text("sched_log")).ifPresent(folder -> {
            ZonedDateTime time = at.atZone(zone);
            String id = job.at(now.serverName());
            String line = String.join(";", STAMP.format(time), kind.code(), "pbs_sched", "Job", id, decision.get());
            writer.execute(() -> write(Path.of(folder), time.toLocalDate(), line + "\n"));
        });
    }

    private void write(Path folder, LocalDate day, String line) {
        try {
            append(folder, day, line);
            failing.remove(folder);
        } catch (IOException failure) {
            if (failing.add(folder)) {
                LOG.warn("Cannot write the scheduler's log in {}: {}", folder, failure.toString());
            }
        }
    }

    static void append(Path folder, LocalDate day, String text) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        Files.writeString(
                folder.resolve(DateTimeFormatter.BASIC_ISO_DATE.format(day)),
                text,
                UTF_8,
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND,
                LinkOption.NOFOLLOW_LINKS);
    }

    @Override
    public void close() {
        writer.shutdown();
    }
}
