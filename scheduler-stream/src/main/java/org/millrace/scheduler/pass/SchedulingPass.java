package org.millrace.scheduler.pass;

import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.millrace.model.job.JobId;
import org.millrace.owner.Step;
import org.millrace.scheduler.backfill.Backfill;
import org.millrace.scheduler.backlog.RequestClass;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.order.Lineup;
import org.millrace.scheduler.state.Planner;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.backfill.BackfillEvent;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.scheduler.SchedulerEvent;
import org.millrace.schemas.scheduler.Turn;

/**
 * One step's attempt to start waiting jobs. When a pass has finished, every class that is left is known to be blocked
 * until something is freed or reconfigured. A pass that runs out of room starts again from the top in a later step,
 * and no new job is tried before that, so none overtakes.
 */
public final class SchedulingPass {
    public static final int STARTS_PER_STEP = 256;
    private static final int SLOTS_PER_STEP = 20_000;

    private final SchedulerState state;
    private final Step step;
    private final Planner planner;
    private final Backfill backfill;
    private final StrictOrder strictOrder;
    private final Proposals proposals;
    private final Resumptions resumptions;
    private final Preempting preempting;
    private int starts;
    private int slots;

    private SchedulingPass(SchedulerState state, Step step, boolean nothingFreed) {
        this.state = state;
        this.step = step;
        this.planner = state.planner(step);
        if (!nothingFreed && planner.looksAhead()) {
            Resumptions.estimate(state, step);
        }
        Calendar calendar = planner.calendar(step.now());
        this.backfill = planner.backfill(state.topJobs(), calendar);
        this.resumptions = new Resumptions(state, step, calendar, !nothingFreed);
        this.preempting = new Preempting(state, step, backfill, calendar);
        this.strictOrder = new StrictOrder(state, planner, backfill, step.now(), nothingFreed);
        this.proposals = new Proposals(step);
        state.metering(step).keep(planner.order().needsUsage());
        if (!planner.grouping().equals(state.backlog().grouping())) {
            step.emit(new SchedulerEvent.Regrouped(planner.grouping()));
        }
    }

    /** Tries every class in order, for as long as anything could start. */
    public static void run(SchedulerState state, Step step) {
        if (!state.cycleGap().admitsCycle(step)) {
            return;
        }
        SchedulingPass pass = new SchedulingPass(state, step, false);
        pass.goThroughLineup();
        pass.resumeDownTo(Long.MIN_VALUE);
        pass.end();
        if (!state.agenda().isPassUnfinished()) {
            state.cycleGap().cycleEnded(step);
        }
    }

    /** Without waiting for the gap between cycles to end. */
    public static void runAtOnce(SchedulerState state, Step step) {
        state.cycleGap().cutShort(step);
        run(state, step);
        Reviews.schedule(state, step);
    }

    /** Does what follows from one job's coming or going. True if the reasons of others may have changed. */
    public static boolean runFor(JobId job, SchedulerState state, Step step) {
        if (state.cycleGap().isKept(step)) {
            // Others may have come during the gap, so they are not known to be blocked.
            run(state, step);
            return true;
        }
        SchedulingPass pass = new SchedulingPass(state, step, true);
        if (pass.planner.isStrict()) {
            pass.goThroughLineup();
        }
        boolean othersAreBlocked = !pass.planner.isStrict() || pass.strictOrder.isAsBefore();
        if (othersAreBlocked) {
            pass.tryOnly(job);
        }
        pass.end();
        return pass.starts > 0 || !othersAreBlocked;
    }

    public static void resume(SchedulerState state, SchedulerCommand.ContinuePass command, Step step) {
        if (state.agenda().isPassUnfinished()) {
            run(state, step);
            Reviews.schedule(state, step);
        }
        if (state.agenda().isPassUnfinished()) {
            step.sendToSelf(command);
        }
    }

    private void goThroughLineup() {
        // Asking for free CPUs indexes all vnodes anew after any has changed, which an idle scheduler is spared.
        if (state.backlog().classes().size() == 0
                || !isWorthGoingOn(() -> !planner.order().precedence().isFlat())) {
            return;
        }
        Lineup lineup = planner.order().lineup(state.backlog(), state.ledger().running(), state.usage(), step.now());
        int startsPerTurn = planner.order().changesWithStarts() ? 1 : STARTS_PER_STEP;
        Optional<RequestClass> next = lineup.next();
        while (next.isPresent() && reaches(lineup.turn())) {
            RequestClass waiting = next.get();
            Turn turn = lineup.turn();
            if (!strictOrder.holdsBack(turn)) {
                boolean blocked = !turn.equals(waiting.head()) || !serve(waiting, startsPerTurn);
                if (!blocked) {
                    lineup.served();
                } else if (strictOrder.failed(waiting, turn)) {
                    lineup.passOver();
                }
            }
            next = lineup.next();
        }
    }

    /** Gives the suspended jobs that go before this turn their chance. False if the pass ends here. */
    private boolean reaches(Turn turn) {
        resumeBefore(turn);
        return !isSpent() && isWorthGoingOn(() -> couldPreempt(turn)) && !strictOrder.endsPassAt(turn);
    }

    private void resumeBefore(Turn turn) {
        if (!resumptions.isDone()) {
            resumeDownTo(state.backlog()
                    .offer(turn.job())
                    .map(offer -> state.levelOf(offer.candidate().holder(), step))
                    .orElse(Long.MAX_VALUE));
        }
    }

    private void resumeDownTo(long level) {
        if (!isSpent()) {
            starts += resumptions.resumeDownTo(level, STARTS_PER_STEP - starts);
        }
    }

    private boolean couldPreempt(Turn turn) {
        return !planner.order().precedence().isFlat()
                && state.backlog()
                        .offer(turn.job())
                        .filter(offer -> preempting.couldHelp(offer.candidate()))
                        .isPresent();
    }

    /** Tries a job in those of its classes that are not known to be blocked. */
    private void tryOnly(JobId job) {
        for (int request = 0; request < state.backlog().classesOf(job).size(); request++) {
            RequestClass waiting = state.classOf(job, request);
            Turn head = waiting.head();
            if (waiting.reason().isEmpty() && head.job().equals(job) && head.request() == request) {
                resumeBefore(head);
                serve(waiting, STARTS_PER_STEP);
            }
        }
    }

    private boolean isSpent() {
        return starts >= STARTS_PER_STEP
                || slots >= SLOTS_PER_STEP
                || preempting.isSpent()
                || strictOrder.needsAnotherPass();
    }

    private boolean isWorthGoingOn(BooleanSupplier couldPreempt) {
        if (!planner.policy().isScheduling() || strictOrder.isAsBefore()) {
            return false;
        }
        return strictOrder.wantsTopJobs()
                || !state.backlog().classes().allNeedCpus()
                || planner.placer().hasFreeCpus()
                || couldPreempt.getAsBoolean();
    }

    /** Starts the first job of a class, or up to so many of its subjobs. False if one did not. */
    private boolean serve(RequestClass waiting, int most) {
        int lastStart = starts + most;
        Candidate candidate = state.backlog().candidate(waiting.head());
        int request = waiting.head().request();
        while (starts < lastStart
                && !isSpent()
                && !state.backlog().classesOf(candidate.job()).isEmpty()) {
            if (!start(candidate, request)
                    && !(preempting.couldHelp(candidate) && startAtAnyCost(candidate, request))) {
                return false;
            }
            strictOrder.started(candidate.job());
            starts++;
        }
        return true;
    }

    private boolean start(Candidate candidate, int request) {
        Optional<Holding> planned = planner.plan(
                state.classOf(candidate.job(), request), planner.contender(candidate, request), backfill, step.now());
        if (candidate.requests().size() > 1
                && planner.logsAttempts()
                && !state.classOf(candidate.job(), request).isDeferred()) {
            step.emit(new SchedulerEvent.Attempted(candidate.job(), request, planned.isPresent()));
        }
        planned.ifPresent(holding -> {
            step.emit(new SchedulerEvent.Allocated(holding));
            proposals.add(holding);
            slots += holding.allocation().slots().size();
        });
        return planned.isPresent();
    }

    /** A job preempts only once all its requests have failed without. */
    private boolean startAtAnyCost(Candidate candidate, int failed) {
        // One that preemption would not start must not lend its turn to the others.
        if (candidate.requests().size() > 1 && !preempting.couldMakeRoomFor(candidate, failed)) {
            return false;
        }
        for (int request = 0;
                request < state.backlog().classesOf(candidate.job()).size();
                request++) {
            if (request != failed && start(candidate, request)) {
                return true;
            }
        }
        // A victim's shard must hear of its start before it hears of its preemption.
        proposals.send();
        return preempting.makeRoomFor(candidate);
    }

    private void end() {
        proposals.send();
        watchIteration();
        if (starts > 0 && planner.looksAhead()) {
            Resumptions.estimate(state, step);
        }
        // A start may have put someone over a soft limit, and so within reach of a job that was passed.
        boolean levelsMoved = starts > 0 && planner.order().precedence().shifts();
        boolean unfinished =
                ((isSpent() || levelsMoved) && state.backlog().classes().size() > 0)
                        || (isSpent() && !resumptions.isDone());
        strictOrder.record(!unfinished, step);
        if (unfinished && !state.agenda().isPassUnfinished()) {
            step.emit(new SchedulerEvent.PassPaused());
            step.sendToSelf(new SchedulerCommand.ContinuePass());
        } else if (!unfinished && state.agenda().isPassUnfinished()) {
            step.emit(new SchedulerEvent.PassFinished());
        }
    }

    /** Without a calendar, a pass that no change has prompted could only repeat the last one. */
    private void watchIteration() {
        if ((planner.isStrict() || !state.bookings().isEmpty())
                && state.backlog().classes().size() > 0) {
            Instant latest = step.now().plus(planner.settings().iteration());
            if (state.windowWatch().due().map(latest::isBefore).orElse(true)) {
                step.emit(new BackfillEvent.WindowsWatched(latest));
            }
        }
    }
}
