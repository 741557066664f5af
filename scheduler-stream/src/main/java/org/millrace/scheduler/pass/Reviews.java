package org.millrace.scheduler.pass;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.millrace.owner.Step;
import org.millrace.scheduler.backlog.RequestClass;
import org.millrace.scheduler.backlog.RequestClasses;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.scheduler.SchedulerEvent;
import org.millrace.schemas.scheduler.Turn;
import org.millrace.schemas.scheduler.WaitReason;

/**
 * Keeps the reasons of waiting classes true. Finding a reason looks at every vnode, so starts and ends only schedule a
 * review, and one review serves all the changes of a second.
 */
public final class Reviews {
    static final Duration DELAY = Duration.ofSeconds(1);
    private static final int CLASSES_AT_ONCE = 16;
    private static final int CLASSES_PER_STEP = 128;

    private Reviews() {}

    public static void schedule(SchedulerState state, Step step) {
        if (state.backlog().classes().size() > 0 && !state.agenda().isReviewScheduled()) {
            step.emit(new SchedulerEvent.ReviewScheduled(step.now().plus(DELAY)));
        }
    }

    /** After an admin's change, whose effect should show at once: reviews a few classes now and any others later. */
    public static void hasten(SchedulerState state, Step step) {
        RequestClasses classes = state.backlog().classes();
        classes.page(null, CLASSES_AT_ONCE).forEach(waiting -> explain(waiting, state, step));
        if (classes.size() > CLASSES_AT_ONCE) {
            schedule(state, step);
        }
    }

    public static void reviewSome(SchedulerState state, Step step) {
        List<RequestClass> page = state.backlog().classes().page(state.agenda().reviewedThrough(), CLASSES_PER_STEP);
        page.forEach(waiting -> explain(waiting, state, step));
        boolean more = page.size() == CLASSES_PER_STEP;
        step.emit(new SchedulerEvent.Reviewed(more ? page.get(page.size() - 1).head() : null));
    }

    /** Records why a class waits, if that has changed. */
    public static void explain(RequestClass waiting, SchedulerState state, Step step) {
        Turn head = waiting.head();
        Optional<WaitReason> reason = state.planner(step)
                .obstacle(waiting, state.backlog().candidate(head), step.now())
                .or(() -> StrictOrder.reason(state, step))
                .or(() -> Resumptions.reason(state, step));
        if (reason.isPresent() && !reason.equals(waiting.reason())) {
            step.emit(new SchedulerEvent.Explained(head.job(), head.request(), reason.get()));
        }
    }
}
