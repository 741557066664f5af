package org.millrace.scheduler.pass;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.owner.Step;
import org.millrace.scheduler.backfill.Backfill;
import org.millrace.scheduler.backfill.Contender;
import org.millrace.scheduler.backlog.RequestClass;
import org.millrace.scheduler.state.Planner;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.backfill.BackfillEvent;
import org.millrace.schemas.backfill.TopJob;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Turn;
import org.millrace.schemas.scheduler.WaitReason;

/** What becomes, in one pass, of the jobs that cannot start: they are passed over, promised a time, or waited for. */
final class StrictOrder {
    private final SchedulerState state;
    private final Planner planner;
    private final Backfill backfill;
    private final Instant now;

    /** Whether no top job can start sooner than it could after the last pass. */
    private boolean settled;

    /** Without backfill, the job that all later ones wait for. */
    private @Nullable JobId blocker;

    /** The newest top job, for as long as no other job has failed since. */
    private @Nullable JobId promisedLast;

    private boolean freedAPromisedPlace;

    /** @param nothingFreed since the last pass, only waiting jobs have come or gone */
    StrictOrder(SchedulerState state, Planner planner, Backfill backfill, Instant now, boolean nothingFreed) {
        this.state = state;
        this.planner = planner;
        this.backfill = backfill;
        this.now = now;
        this.settled = nothingFreed && state.topJobs().all().stream().allMatch(state::isCurrent);
    }

    /** Why a request that could start, but for the other waiting jobs, has been left by a finished pass. */
    static Optional<WaitReason> reason(SchedulerState state, Step step) {
        Planner planner = state.planner(step);
        if (!planner.isStrict() || state.agenda().isPassUnfinished()) {
            return Optional.empty();
        }
        return Optional.of(WaitReason.of(
                planner.backfillDepth() == 0 ? WaitReason.Rule.STRICT_ORDER : WaitReason.Rule.CALENDAR_CONFLICT));
    }

    boolean wantsTopJobs() {
        return backfill.size() < planner.backfillDepth();
    }

    /** If so, all that was blocked behind the top jobs still is. */
    boolean isAsBefore() {
        return settled
                && planner.backfillDepth() > 0
                && !wantsTopJobs()
                && backfill.size() == state.topJobs().all().size();
    }

    /** Whether nothing further down the order can start. */
    boolean endsPassAt(Turn turn) {
        return holdsBack(turn) && state.bookings().isEmpty();
    }

    /** A job's other requests are still tried, and the jobs of a reservation wait for no others. */
    boolean holdsBack(Turn turn) {
        return blocker != null
                && !blocker.equals(turn.job())
                && !state.bookings().confines(turn.queue());
    }

    void started(JobId job) {
        if (state.backlog().classesOf(job).isEmpty()) {
            freedAPromisedPlace |= backfill.hasPromised(job) && !job.equals(promisedLast);
            backfill.release(job);
            blocker = job.equals(blocker) ? null : blocker;
        }
    }

    /** A top job has started with a later request, so jobs that it held back earlier in the pass need another look. */
    boolean needsAnotherPass() {
        return freedAPromisedPlace;
    }

    /** Takes note of a request that cannot start. True if the next one of its class may yet come to hold others back. */
    boolean failed(RequestClass waiting, Turn turn) {
        if (!planner.isStrict()
                || waiting.isDeferred()
                || waiting.denial().isPresent()
                || state.bookings().confines(turn.queue())) {
            return false;
        }
        if (planner.backfillDepth() == 0) {
            return failedWithoutBackfill(turn);
        }
        promisedLast = turn.job().equals(promisedLast) ? promisedLast : null;
        if (wantsTopJobs() && !backfill.hasPromised(turn.job())) {
            backfill.promise(contender(turn), !settled);
            promisedLast = turn.job();
            settled = settled && state.topJobs().all().containsAll(backfill.topJobs());
        }
        // A job with a later request may yet start, and leave its slot to the next.
        return backfill.hasPromised(turn.job())
                && (wantsTopJobs()
                        || turn.request() + 1
                                < state.backlog().classesOf(turn.job()).size());
    }

    /** A job holds others back from the turn of its last request that is worth waiting for. */
    private boolean failedWithoutBackfill(Turn turn) {
        Candidate job = state.backlog().candidate(turn);
        if (!isWorthWaitingFor(job, turn.request())) {
            return false;
        }
        boolean hasMore = IntStream.range(turn.request() + 1, job.requests().size())
                .anyMatch(request -> isWorthWaitingFor(job, request));
        if (!hasMore) {
            blocker = turn.job();
        }
        return hasMore;
    }

    private boolean isWorthWaitingFor(Candidate job, int request) {
        RequestClass waiting = state.classOf(job.job(), request);
        Contender contender = planner.contender(job, request);
        return !waiting.isDeferred()
                && waiting.denial().isEmpty()
                && planner.hours()
                        .check(job.holder().queue(), now, contender.length())
                        .isEmpty()
                && backfill.isEverPossible(contender);
    }

    /** @param complete the pass has seen every job that could be a top job */
    void record(boolean complete, Step step) {
        for (TopJob top : List.copyOf(state.topJobs().all())) {
            if (!backfill.hasPromised(top.job()) && (complete || !state.isCurrent(top))) {
                step.emit(new BackfillEvent.EstimateDropped(top.job()));
            }
        }
        for (TopJob top : backfill.topJobs()) {
            if (!state.topJobs().of(top.job(), top.version()).equals(Optional.of(top))) {
                step.emit(new BackfillEvent.Estimated(top));
            }
        }
    }

    private Contender contender(Turn turn) {
        return planner.contender(state.backlog().candidate(turn), turn.request());
    }
}
