package org.millrace.agent.run;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.agent.launch.Program;
import org.millrace.agent.run.Spawner.Answer;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.RunRecord;
import org.millrace.agent.spool.RunRecord.Breach;
import org.millrace.agent.spool.Words;
import org.millrace.agent.stream.RunStreams;
import org.millrace.agent.usage.ProcessTable;
import org.millrace.agent.usage.Strays;
import org.millrace.agent.usage.TreeUsage;
import org.millrace.model.config.HookEvent;
import org.millrace.model.resource.Size;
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
        /** Its other hosts are to pass their hooks first. */
        GATHERING,
        PREPARING,
        /** A shepherd has it, or had when we last looked. */
        RUNNING,
        /** No process is left, and its files wait for a fresh list. */
        ENDED,
        FINISHING,
        /** Its epilogue or end hooks are running. */
        HOOKED,
        REPORTING,
        GONE
    }

    private final Host host;
    private final RunId id;
    private final RunFiles files;
    private final Reports reports;
    private final boolean adopted;
    private final Opening opening;
    private final NodeFile nodeFile;
    private final LastHooks lastHooks;
    private Phase phase;
    private @Nullable ListedRun listed;
    private boolean unlisted;
    private boolean awaitingSpawner;
    private boolean overLimit;
    private boolean hasTerminal;
    private @Nullable String unfit;
    private @Nullable RunStreams streams;

    /** For the threads that answer users. */
    private volatile RunStreams.Stage stage = RunStreams.Stage.STARTING;

    private volatile boolean sister;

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
        this.adopted = hasRecord;
        this.opening = new Opening(host, files, new AfterOpening());
        this.nodeFile = new NodeFile(host, files);
        this.lastHooks = new LastHooks(host, files);
    }

    /** @param entry null if the list does not have the run */
    void setListed(@Nullable ListedRun entry) {
        listed = entry;
        unlisted = entry == null;
        sister |= entry != null && entry.isSister();
    }

    /** It will be reported as not started, so that it can run elsewhere. */
    void refuseIfNew(String reason) {
        unfit = reason;
    }

    RunStreams streams() {
        if (streams == null) {
            streams = new RunStreams(files, new ForUsers());
        }
        return streams;
    }

    void closeStreams() throws IOException {
        if (streams != null) {
            streams.close();
        }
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
        return Optional.ofNullable(meter)
                .filter(any -> phase == Phase.RUNNING)
                .map(live -> Reports.asReported(live.current(), listed));
    }

    /** Takes whatever step is possible now. It is safe to call at any time. */
    void advance() throws IOException {
        switch (phase) {
            case NEW -> begin();
            case GATHERING -> awaitSisters();
            case RUNNING -> {
                hangUpIfAbandoned();
                giveOrders();
                if (listed != null && stage == RunStreams.Stage.RUNNING) {
                    nodeFile.renewIfStale(listed);
                }
            }
            case ENDED -> finish();
            case REPORTING -> removeIfUnlisted();
            case PREPARING, FINISHING, HOOKED, GONE -> {}
        }
        boolean isBeingRead = phase == Phase.REPORTING
                && streams != null
                && streams.audience().isStillReading();
        if (listed != null && !isBeingRead) {
            reports.sendWhatIsDue(listed);
        }
    }

    private void begin() throws IOException {
        ListedRun entry = listed;
        if (entry == null) {
            phase = Phase.GONE;
        } else if (entry.isSister()
                ? entry.isReady()
                : !entry.spool().equals(host.spool().id())) {
            reportWithoutRecord(Outcome.LOST, "job lost: the spool of " + host.name() + " was replaced");
        } else if (entry.goal() != Goal.RUNNING) {
            reportWithoutRecord(Outcome.NOT_STARTED, "");
        } else if (unfit != null) {
            refuse(unfit);
        } else if (host.mayAct().getAsBoolean()) {
            phase = Phase.PREPARING;
            nodeFile.isWrittenFor(entry);
            opening.begin(entry);
        }
    }

    private void awaitSisters() throws IOException {
        ListedRun.Part part = listed == null ? null : listed.part();
        if (part != null && !part.refusal().isEmpty()) {
            unfit = part.refusal();
        }
        if (listed == null || listed.goal() != Goal.RUNNING || listed.isReady() || unfit != null) {
            reports.setGathering(false);
            phase = Phase.NEW;
            begin();
        }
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

    private void reportWithoutRecord(Outcome outcome, String note) throws IOException {
        Instant now = Instant.ofEpochMilli(System.currentTimeMillis());
        report(new RunEnd(id, outcome, Ending.NO_EXIT_STATUS, now, Usage.NONE, true, note));
    }

    /** End hooks come first, so that a vnode which they take offline gets no other job. */
    private void report(RunEnd end) throws IOException {
        stage = RunStreams.Stage.FINISHED;
        host.cpus().giveBack(files.name());
        if ((adopted || opening.hasBegun()) && lastHooks.areDue(HookEvent.EXECJOB_END)) {
            phase = Phase.HOOKED;
            lastHooks.run(HookEvent.EXECJOB_END, end, sister, () -> {
                report(end);
                advance();
            });
            return;
        }
        reports.setEnd(end);
        phase = Phase.REPORTING;
    }

    private Words withCpus(Words orders) {
        return orders.addEach("cpu", host.cpus().of(files.name()));
    }

    private void hangUpIfAbandoned() throws IOException {
        if (hasTerminal
                && !overLimit
                && streams().audience().hasLeft(host.mayAct().getAsBoolean())) {
            overLimit = true;
            files.appendToRecord(RunRecord.EXCEEDED, Breach.HUNG_UP + " the connection to its terminal was lost");
        }
    }

    private void giveOrders() throws IOException {
        if (listed == null && !unlisted) {
            return;
        }
        if (listed != null && listed.stop() == null && host.cpus().resume(files.name())) {
            Workers.attempt(
                    () -> host.cgroups().confine(files.name(), host.cpus().of(files.name())));
        }
        Words orders = withCpus(listed == null ? Orders.forUnlistedRun() : Orders.of(listed, overLimit));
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
            } else if (Delivery.enforce(host.deliveryLimit(), files, record)) {
                conclude(new Ending(files));
            }
        }
        advance();
    }

    private void learn(RunRecord record) {
        shepherdPid = record.shepherdPid();
        overLimit |= record.breach().isPresent();
        reports.setNoticesDone(record.lastNotice());
        hasTerminal = record.hasTerminal();
        if (record.suspension() > 0 && listed != null && listed.stop() != null) {
            host.cpus().suspend(files.name());
        }
        if (meter == null && record.startedAt().isPresent()) {
            meter = new Meter(files, record);
            stage = RunStreams.Stage.RUNNING;
            reports.setReady();
            host.sampleSoon().run();
        }
        if (meter != null) {
            meter.follow(record);
        }
        reports.setStopped(record.suspension(), liveUsage().orElse(Usage.NONE));
    }

    private void onIdle(RunRecord record) throws IOException {
        stage = RunStreams.Stage.ENDED;
        host.cpus().giveBack(files.name());
        if (isOver(record)) {
            // An agent that has just started must first learn of its hooks.
            phase = Phase.ENDED;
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
        sister |= ending.isSister();
        if (isOver(ending.record()) || !ending.hasPlan()) {
            conclude(ending);
            return;
        }
        if (ending.record().startedAt().isPresent() && lastHooks.areDue(HookEvent.EXECJOB_EPILOGUE)) {
            phase = Phase.HOOKED;
            lastHooks.run(HookEvent.EXECJOB_EPILOGUE, ending.preview(id, lastSeen()), sister, () -> {
                phase = Phase.ENDED;
                advance();
            });
            return;
        }
        boolean deliver = listed != null && listed.goal() != Goal.REQUEUING && ending.mayDeliver();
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
        report(ending.conclude(id, host.name(), lastSeen()));
        removeIfUnlisted();
    }

    private Usage lastSeen() {
        return meter == null ? Usage.NONE : meter.lastSeen();
    }

    private static boolean isOver(RunRecord record) {
        return record.isFinished() || record.finishAttempts() >= FINISH_ATTEMPTS;
    }

    private void removeIfUnlisted() {
        if (unlisted && phase == Phase.REPORTING) {
            phase = Phase.GONE;
            Workers.attempt(this::closeStreams);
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

    private final class AfterOpening implements Opening.Sequel {
        @Override
        public void postpone() {
            phase = Phase.NEW;
        }

        @Override
        public void gather() throws IOException {
            phase = Phase.GATHERING;
            reports.setGathering(true);
            advance();
        }

        @Override
        public void start(Words orders) throws IOException {
            ordersGiven = withCpus(orders).toString();
            if (listed == null || listed.goal() != Goal.RUNNING) {
                reportWithoutRecord(Outcome.NOT_STARTED, "");
            } else {
                phase = Phase.RUNNING;
                awaitingSpawner = true;
                host.spawner().get().run(files);
            }
            advance();
        }

        @Override
        public void refuse(String reason) throws IOException {
            Run.this.refuse(reason);
        }
    }

    private final class ForUsers implements RunStreams.Source {
        @Override
        public RunStreams.Stage stage() {
            return stage;
        }

        @Override
        public Program.Screen screen() {
            return program -> host.hooks().beforeLaunch(id, sister, program);
        }

        @Override
        public void wakeShepherd() {
            host.workers().onLoop(() -> host.spawner().get().look(files, phase == Phase.RUNNING ? shepherdPid : 0));
        }

        @Override
        public Path terminalSocket() {
            return host.spawner().get().shortRunsFolder().resolve(files.terminalSocketName());
        }
    }
}
