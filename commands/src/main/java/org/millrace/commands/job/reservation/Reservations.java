package org.millrace.commands.job.reservation;

import java.util.function.BiConsumer;
import org.millrace.commands.job.state.JobState;
import org.millrace.commands.job.state.ReservationTable;
import org.millrace.commands.job.step.JobStep;
import org.millrace.owner.Rules;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.reservation.ReservationCommand;

/** How reservations join the rules of a job shard. */
public final class Reservations {
    private static final int AT_ONCE = 20;

    private Reservations() {}

    public static void addTo(Rules.Builder<JobState> rules) {
        on(rules, ReservationCommand.CreateReservation.class, Confirmations::create);
        on(rules, ReservationCommand.AcceptPlan.class, Confirmations::confirmed);
        on(rules, ReservationCommand.AcceptDenial.class, Confirmations::denied);
        on(rules, ReservationCommand.FollowPlan.class, Confirmations::replanned);
        on(rules, ReservationCommand.ReviseReservation.class, Alterations::alter);
        on(rules, ReservationCommand.ConfirmReservation.class, Alterations::confirmOn);
        on(rules, ReservationCommand.NoteVacated.class, Timekeeping::vacated);
        on(rules, ReservationCommand.DeleteReservation.class, Closing::delete);
        on(rules, ReservationCommand.ForgetReservation.class, Closing::forget);
        on(rules, ReservationCommand.ClearQueue.class, Evictions::clearQueue);
        on(rules, ReservationCommand.EvictRun.class, Evictions::evict);
    }

    public static void attendToWhatIsDue(JobStep jobs) {
        ReservationTable table = jobs.state().reservations();
        for (long number : table.deadlines().until(jobs.now(), AT_ONCE)) {
            Timekeeping.attend(
                    new ReservationStep(jobs, table.find(number).orElseThrow().id()));
        }
    }

    /** A change of configuration may have turned some sched's scheduling on. */
    public static void offerThoseThatWait(JobStep jobs) {
        jobs.state()
                .reservations()
                .all()
                .forEach(each -> Confirmations.offerIfPossible(new ReservationStep(jobs, each.id())));
    }

    private static <C extends Command> void on(
            Rules.Builder<JobState> rules, Class<C> type, BiConsumer<JobStep, C> decider) {
        rules.on(type, (state, command, step) -> JobStep.run(state, step, jobs -> decider.accept(jobs, command)));
    }
}
