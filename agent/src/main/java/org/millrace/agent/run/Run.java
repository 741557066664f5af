package org.millrace.agent.run;

import java.io.IOException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.agent.run.Spawner.Answer;
import org.millrace.agent.spool.RunFiles;
import org.millrace.agent.spool.RunRecord;
import org.millrace.agent.spool.RunRecord.Breach;
import org.millrace.agent.spool.Words;
import org.millrace.agent.stream.RunStreams;
import org.millrace.agent.usage.ProcessTable;
import org.millrace.agent.usage.TreeUsage;
import org.millrace.model.config.HookEvent;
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
    private final Shepherd shepherd;
    private final UserAccess users;
    private Phase phase;
    private @Nullable ListedRun listed;
    private boolean unlisted;
    private boolean sister;
    private @Nullable String unfit;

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
        this.shepherd = new Shepherd(host, files);
        this.users = new UserAccess(host, id, files, this::wakeShepherd);
    }

    /** @param entry null if the list does not have the run */
    void setListed(@Nullable ListedRun entry) {
        listed = entry;
        unlisted = entry == null;
        sister |= entry != null && entry.isSister();
        users.setSister(sister);
    }

    /** It will be reported as not started, so that it can run elsewhere. */
    void refuseIfNew(String reason) {
        unfit = reason;
    }

    UserAccess users() {
        return users;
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
            case RUNNING -> steer();
            case ENDED -> finish();
            case REPORTING -> removeIfUnlisted();
            case PREPARING, FINISHING, HOOKED, GONE -> {}
        }
        boolean isBeingRead = phase == Phase.REPORTING && users.isStillRead();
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
        host.spoolWatch().suspect();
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
        users.finish(end, listed);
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

    private void steer() throws IOException {
        if (!shepherd.isOverLimit() && users.hasLostItsTerminal()) {
            shepherd.noteBreach(new Breach(Breach.HUNG_UP, "the connection to its terminal was lost"));
        }
        if (listed != null || unlisted) {
            shepherd.giveOrders(listed);
        }
        if (listed != null && users.stage() == RunStreams.Stage.RUNNING) {
            nodeFile.renewIfStale(listed);
        }
    }

    /** The agent is stopping. That hangs up an interactive job's terminal, and leaves any other job running. */
    void leave() throws IOException {
        try {
            if (phase == Phase.RUNNING && users.hasTerminal()) {
                shepherd.noteBreach(new Breach(Breach.HUNG_UP, "the agent of " + host.name() + " was stopped"));
            }
        } finally {
            users.close();
        }
    }

    private void wakeShepherd() throws IOException {
        if (phase == Phase.RUNNING) {
            shepherd.wake();
        }
    }

    /** Asks a new spawner about the run, since the last one's answers may have been lost. */
    void lookAfresh() throws IOException {
        shepherd.stopAwaitingSpawner();
        if (phase == Phase.RUNNING || phase == Phase.FINISHING) {
            shepherd.wake();
        }
    }

    void onAnswer(Answer answer) throws IOException {
        if (answer == Answer.TAKEN) {
            shepherd.stopAwaitingSpawner();
        } else if (shepherd.isAwaitingSpawner() || (phase != Phase.RUNNING && phase != Phase.FINISHING)) {
            return;
        } else if (answer == Answer.IDLE && !files.hasRecord() && meter == null && shepherd.pid() == 0) {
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
        shepherd.learn(record);
        users.learn(record);
        reports.setNoticesDone(record.lastNotice());
        if (record.suspension() > 0 && listed != null && listed.stop() != null) {
            host.cpus().suspend(files.name());
        }
        if (meter == null && record.startedAt().isPresent()) {
            meter = new Meter(files, record);
            users.reach(RunStreams.Stage.RUNNING);
            reports.setReady();
            host.sampleSoon().run();
        }
        if (meter != null) {
            meter.follow(record);
        }
        reports.setStopped(record.suspension(), liveUsage().orElse(Usage.NONE));
    }

    private void onIdle(RunRecord record) throws IOException {
        users.reach(RunStreams.Stage.ENDED);
        host.cpus().giveBack(files.name());
        if (!Delivery.isOver(record)) {
            shepherd.clearUp(record);
        }
        // Even if it is over, an agent that has just started must first learn of its hooks.
        phase = Phase.ENDED;
    }

    private void finish() throws IOException {
        if (!host.mayAct().getAsBoolean()) {
            return;
        }
        Ending ending = new Ending(files);
        sister |= ending.isSister();
        if (Delivery.isOver(ending.record()) || !ending.hasPlan()) {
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
        try {
            ending.writeFinishOrders(listed);
        } catch (IOException e) {
            LOG.warn("Cannot finish run {}, so its output stays in the spool", files.name(), e);
            conclude(ending);
            return;
        }
        phase = Phase.FINISHING;
        shepherd.finish();
    }

    private void conclude(Ending ending) throws IOException {
        report(ending.conclude(id, host.name(), lastSeen()));
        removeIfUnlisted();
    }

    private Usage lastSeen() {
        return meter == null ? Usage.NONE : meter.lastSeen();
    }

    private void removeIfUnlisted() {
        if (unlisted && phase == Phase.REPORTING) {
            phase = Phase.GONE;
            Workers.attempt(users::close);
            host.workers().inBackground(() -> {
                files.remove();
                host.cgroups().remove(files.name());
            });
        }
    }

    /** Meters the run and holds it to its limits. A shepherd that was killed is noticed here. */
    void measure(ProcessTable table) throws IOException {
        Optional<TreeUsage> tree = phase == Phase.RUNNING ? table.below(shepherd.pid()) : Optional.empty();
        if (tree.isEmpty() || meter == null) {
            if (phase == Phase.RUNNING || phase == Phase.FINISHING) {
                shepherd.lookFor();
            }
            return;
        }
        Workers.attempt(() -> Objects.requireNonNull(meter).add(tree.get()));
        if (listed != null) {
            shepherd.holdToLimits(listed, tree.get());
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
            if (listed == null || listed.goal() != Goal.RUNNING) {
                reportWithoutRecord(Outcome.NOT_STARTED, "");
            } else {
                phase = Phase.RUNNING;
                shepherd.start(orders);
            }
            advance();
        }

        @Override
        public void refuse(String reason) throws IOException {
            Run.this.refuse(reason);
        }
    }
}
