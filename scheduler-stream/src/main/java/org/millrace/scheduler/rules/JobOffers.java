package org.millrace.scheduler.rules;

import org.millrace.model.job.JobId;
import org.millrace.owner.Step;
import org.millrace.scheduler.backlog.RequestClass;
import org.millrace.scheduler.pass.Reviews;
import org.millrace.scheduler.pass.SchedulingPass;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.scheduler.SchedulerEvent;

/** Jobs that come to wait, and jobs that stop waiting. */
public final class JobOffers {
    private JobOffers() {}

    public static void offer(SchedulerState state, SchedulerCommand.Offer offer, Step step) {
        JobId job = offer.candidate().job();
        boolean superseded = state.backlog()
                .offer(job)
                .filter(open -> open.candidate().version() > offer.candidate().version())
                .isPresent();
        if (superseded) {
            return;
        }
        step.emit(new SchedulerEvent.Offered(offer.candidate(), Math.max(0, offer.starts())));
        if (PreemptionRules.dropStalePlaces(state, step)) {
            Vacating.refill(state, step);
        }
        if (state.agenda().isPassUnfinished()) {
            return;
        }
        if (SchedulingPass.runFor(job, state, step)) {
            Reviews.schedule(state, step);
        }
        for (RequestClass waiting : state.backlog().classesOf(job)) {
            if (waiting.reason().isEmpty()) {
                Reviews.explain(waiting, state, step);
            }
        }
    }

    public static void withdraw(SchedulerState state, SchedulerCommand.Withdraw withdraw, Step step) {
        if (state.backlog().offer(withdraw.job()).isPresent()) {
            step.emit(new SchedulerEvent.Withdrawn(withdraw.job()));
            if (PreemptionRules.dropStalePlaces(state, step)) {
                Vacating.refill(state, step);
            }
            boolean mayHaveHeldOthers =
                    state.planner(step).isStrict() && !state.agenda().isPassUnfinished();
            if (mayHaveHeldOthers && SchedulingPass.runFor(withdraw.job(), state, step)) {
                Reviews.schedule(state, step);
            }
        }
    }
}
