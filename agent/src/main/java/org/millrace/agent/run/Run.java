package org.millrace.agent.run;

import java.io.IOException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.agent.launch.StartRefused;
import org.millrace.agent.run.Spawner.Answer;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.RunRecord;
import org.millrace.agent.spool.RunRecord.Breach;
import org.millrace.agent.spool.Words;
import org.millrace.agent.usage.ProcessTable;
import org.millrace.agent.usage.Strays;
import org.millrace.agent.usage.TreeUsage;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.Size;
import org.millrace.schemas.run.Launch;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.ListedRun.Goal;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunEnd.Outcome;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one run from the list to its end report. Only the agent's loop calls it. */
final class Run {
    private static final Logger LOG = LoggerFactory.getLogger(Run.class);

    private static final int FINISH_ATTEMPTS = 2;

    private enum Phase {
        NEW,
        PREPARING,
        /** A shepherd has it, or had when we last looked. */
        RUNNING,
        /** No process is left, and its files wait for a fresh list. */
        ENDED,
        FINISHING,
        REPORTING,
        GONE
    }

    private final Host host;
    private final RunId id;
    private final RunFiles files;
    private final Reports reports;
    private Phase phase;
    private @Nullable ListedRun listed;
    private boolean unlisted;
    private boolean awaitingSpawner;
    private boolean overLimit;

    private String ordersGiven = "";
    private long shepherdPid;
    private @Nullable Meter meter;

    /** @param hasRecord true for a run that an earlier agent started */
    Run(Host host, RunId id, boolean hasRecord) {
        this.host = host;
        this.id = id;
        this.files = host.spool().files(id);
        this.reports = new Reports(host.server(), id);
        this.phase = hasRecord ? Phase.RUNNING : Phase.NEW;
    }

    /** @param entry null if the list does not have the run */
    void setListed(@Nullable ListedRun entry) {
        listed = entry;
        unlisted = entry == null;
    }

    boolean isGone() {
        return phase == Phase.GONE;
    }

    boolean isRunningUnlisted() {
        return unlisted && phase == Phase.RUNNING;
    }

    Reports reports() {
        return reports;
    }

    Optional<Usage> liveUsage() {
        return Optional.ofNullable(meter).filter(any -> phase == Phase.RUNNING).map(Meter::current);
    }

    /** Takes whatever step is possible now. It is safe to call at any time. */
    void advance() throws IOException {
        switch (phase) {
            case NEW -> begin();
            case RUNNING -> giveOrders();
            case ENDED -> finish();
            case REPORTING -> removeIfUnlisted();
            case PREPARING, FINISHING, GONE -> {}
        }
        if (listed != null) {
            reports.sendWhatIsDue(listed);
        }
    }

    private void begin() {
        ListedRun entry = listed;
        if (entry == null) {
            phase = Phase.GONE;
        } else if (!entry.spool().equals(host.spool().id())) {
            reportWithoutRecord(Outcome.LOST, "job lost: the spool of " + host.name() + " was replaced");
        } else if (entry.goal() != Goal.RUNNING) {
            reportWithoutRecord(Outcome.NOT_STARTED, "");
        } else if (host.mayAct().getAsBoolean()) {
            phase = Phase.PREPARING;
            Words orders = Orders.of(entry, false);
            ordersGiven = orders.toString();
            host.workers().inBackground(() -> {
                Workers.Task next = prepare(entry, orders);
                host.workers().onLoop(next);
            });
        }
    }

    /** Runs off the loop, and returns the step for the loop to take next. */
    private Workers.Task prepare(ListedRun entry, Words orders) {
        Optional<Launch> launch;
        try {
            launch = host.server().launch(id);
        } catch (RuntimeException e) {
            return () -> refuse("cannot fetch the job from the server: " + e.getMessage());
        }
        if (launch.isEmpty()) {
            return () -> phase = Phase.NEW;
        }
        try {
            host.preparation().prepare(launch.get(), entry, orders, files);
            return this::start;
        } catch (StartRefused | PbsException | IllegalArgumentException e) {
            return () -> refuse(String.valueOf(e.getMessage()));
        } catch (IOException | RuntimeException e) {
            return () -> refuse("cannot prepare the job on " + host.name() + ": " + e);
        }
    }

    private void start() throws IOException {
        if (listed == null || listed.goal() != Goal.RUNNING) {
            reportWithoutRecord(Outcome.NOT_STARTED, "");
        } else {
            phase = Phase.RUNNING;
            awaitingSpawner = true;
            host.spawner().get().run(files);
        }
        advance();
    }

    private void refuse(String reason) throws IOException {
        try {
            files.recordRefusal(reason);
        } catch (IOException e) {
            LOG.warn("Cannot record that run {} did not start", files.name(), e);
        }
        reportWithoutRecord(Outcome.NOT_STARTED, reason);
        advance();
    }

    private void reportWithoutRecord(Outcome outcome, String note) {
        Instant now = Instant.ofEpochMilli(System.currentTimeMillis());
        reports.setEnd(new RunEnd(id, outcome, Ending.NO_EXIT_STATUS, now, Usage.NONE, true, note));
        phase = Phase.REPORTING;
    }

    private void giveOrders() throws IOException {
        if (listed == null && !unlisted) {
            return;
        }
        Words orders = listed == null ? Orders.forUnlistedRun() : Orders.of(listed, overLimit);
        if (orders.toString().equals(ordersGiven)) {
            return;
        }
        try {
            files.writeOrders(orders);
            // A shepherd that has not written its pid by now has yet to read its orders.
            host.spawner().get().look(files, files.readRecord().shepherdPid());
        } catch (IOException e) {
            if (!orders.has("end") || shepherdPid == 0) {
                throw e;
            }
            // The job may be what has filled the disk.
            LOG.warn("Run {} is ended by a signal, as its orders cannot be written: {}", files.name(), e.toString());
            host.spawner().get().end(files, shepherdPid);
        }
        ordersGiven = orders.toString();
    }

    /** Asks a new spawner about the run, since the last one's answers may have been lost. */
    void lookAfresh() throws IOException {
        awaitingSpawner = false;
        if (phase == Phase.RUNNING || phase == Phase.FINISHING) {
            host.spawner().get().look(files, files.readRecord().shepherdPid());
        }
    }

    void onAnswer(Answer answer) throws IOException {
        if (answer == Answer.TAKEN) {
            awaitingSpawner = false;
        } else if (awaitingSpawner || (phase != Phase.RUNNING && phase != Phase.FINISHING)) {
            return;
        } else if (answer == Answer.IDLE && !files.hasRecord() && meter == null && shepherdPid == 0) {
            refuse("cannot write the run's record in " + host.spool().runsFolder());
        } else {
            RunRecord record = files.readRecord();
            learn(record);
            if (answer == Answer.IDLE) {
                onIdle(record);
            }
        }
        advance();
    }

    private void learn(RunRecord record) {
        shepherdPid = record.shepherdPid();
        overLimit |= record.breach().isPresent();
        reports.setNoticesDone(record.lastNotice());
        if (meter == null && record.startedAt().isPresent()) {
            meter = new Meter(files, record);
            host.sampleSoon().run();
        }
        if (meter != null) {
            meter.follow(record);
        }
        reports.setStopped(record.suspension(), liveUsage().orElse(Usage.NONE));
    }

    private void onIdle(RunRecord record) throws IOException {
        if (record.isFinished() || record.finishAttempts() >= FINISH_ATTEMPTS) {
            conclude(new Ending(files));
            return;
        }
        if (record.end().isEmpty() && record.failure().isEmpty()) {
            Strays.kill(files.nodeFile());
        }
        Optional<Long> limit = host.cgroups().exceededLimit(files.name());
        if (limit.isPresent()) {
            files.appendToRecord(RunRecord.OUT_OF_MEMORY, "mem exceeded limit " + Size.inKilobytes(limit.get()));
        }
        phase = Phase.ENDED;
    }

    private void finish() throws IOException {
        if (!host.mayAct().getAsBoolean()) {
            return;
        }
        Ending ending = new Ending(files);
        if (!ending.hasPlan()) {
            conclude(ending);
            return;
        }
        boolean deliver = listed != null && listed.goal() != Goal.REQUEUING && ending.outcome() != Outcome.NOT_STARTED;
        try {
            files.removeInputs();
            files.writeFinishOrders(ending.finishOrders(deliver, listed == null ? "" : listed.farewell()));
            files.appendToRecord(RunRecord.FINISHING, deliver ? "deliver" : "keep");
        } catch (IOException e) {
            LOG.warn("Cannot finish run {}, so its output stays in the spool", files.name(), e);
            conclude(ending);
            return;
        }
        phase = Phase.FINISHING;
        awaitingSpawner = true;
        host.spawner().get().finish(files);
    }

    private void conclude(Ending ending) throws IOException {
        reports.setEnd(ending.conclude(id, host.name(), meter == null ? Usage.NONE : meter.lastSeen()));
        phase = Phase.REPORTING;
        removeIfUnlisted();
    }

    private void removeIfUnlisted() {
        if (unlisted) {
            phase = Phase.GONE;
            host.workers().inBackground(() -> {
                files.remove();
                host.cgroups().remove(files.name());
            });
        }
    }

    /** Meters the run and holds it to its limits. A shepherd that was killed is noticed here. */
    void measure(ProcessTable table) throws IOException {
        Optional<TreeUsage> tree = phase == Phase.RUNNING ? table.below(shepherdPid) : Optional.empty();
        if (tree.isEmpty() || meter == null) {
            if (phase == Phase.RUNNING || phase == Phase.FINISHING) {
                host.spawner().get().look(files, 0);
            }
            return;
        }
        Workers.attempt(() -> Objects.requireNonNull(meter).add(tree.get()));
        if (listed == null || overLimit || listed.goal() != Goal.RUNNING) {
            return;
        }
        host.cgroups().limit(files.name(), listed.limits());
        Optional<Breach> breach = tree.get().breach(listed.limits());
        if (breach.isPresent()) {
            overLimit = true;
            files.appendToRecord(
                    RunRecord.EXCEEDED,
                    breach.get().exitStatus() + " " + breach.get().text());
            giveOrders();
        }
    }
}
