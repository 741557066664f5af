package org.millrace.scheduler.pass;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.millrace.model.calendar.Span;
import org.millrace.owner.Step;
import org.millrace.scheduler.calendar.Booking;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.ledger.Walltimes;
import org.millrace.scheduler.memo.Memo;
import org.millrace.scheduler.preemption.ResumeCheck;
import org.millrace.scheduler.state.Planner;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerRow.LedgerEntry;
import org.millrace.schemas.scheduler.WaitReason;
import org.millrace.schemas.suspension.Cause;
import org.millrace.schemas.suspension.Pause;

/** The suspended runs that one pass may resume: highest level first, and within a level those that have waited longest. */
public final class Resumptions {
    /** The rest are taken to stay suspended for good, which keeps the calendar safe. */
    private static final int MOST_ESTIMATED = 256;

    private record Waiting(long level, LedgerEntry entry) {
        Holding holding() {
            return entry.holding();
        }
    }

    private static final Comparator<Waiting> ORDER = Comparator.comparingLong((Waiting each) -> -each.level())
            .thenComparing(each -> Pauses.of(each.holding()).since())
            .thenComparingLong(each -> each.holding().id());

    private final SchedulerState state;
    private final Step step;
    private final Planner planner;
    private final Calendar calendar;
    private final ResumeCheck check;
    private final boolean mayFindRoom;
    private final Deque<Waiting> ahead;

    /**
     * @param calendar the pass's, on which it keeps the places of those that must wait
     * @param mayFindRoom false if nothing has been freed since the last pass
     */
    Resumptions(SchedulerState state, Step step, Calendar calendar, boolean mayFindRoom) {
        this.mayFindRoom = mayFindRoom;
        this.state = state;
        this.step = step;
        this.planner = state.planner(step);
        this.calendar = calendar;
        this.check = new ResumeCheck(planner.policy(), calendar);
        ahead = new ArrayDeque<>(mayFindRoom || planner.enforcesResumption() ? inOrder(state, step) : List.of());
    }

    /** Records when each should find room, for the sake of top jobs and reservations. */
    public static void estimate(SchedulerState state, Step step) {
        Planner planner = state.planner(step);
        Calendar calendar = planner.calendar(step.now());
        ResumeCheck check = new ResumeCheck(planner.policy(), calendar);
        List<Booking> before = new ArrayList<>();
        for (Waiting waiting : inOrder(state, step)) {
            Holding job = waiting.holding();
            Instant start = before.size() >= MOST_ESTIMATED
                    ? null
                    : check.room(job, before)
                            .earliest(Walltimes.left(waiting.entry(), step.now()))
                            .orElse(null);
            if (!Objects.equals(start, Pauses.of(job).expectedEnd())) {
                Pauses.set(job, Pauses.of(job).expectedToEnd(start), step);
            }
            place(state.ledger().entryOf(job), step.now()).ifPresent(before::add);
        }
    }

    /** Why a request that could start, but for the places of suspended jobs, has been left by a finished pass. */
    static Optional<WaitReason> reason(SchedulerState state, Step step) {
        return Optional.of(WaitReason.of(WaitReason.Rule.CALENDAR_CONFLICT))
                .filter(any -> state.planner(step).enforcesResumption() && !state.isInPass());
    }

    boolean isDone() {
        return ahead.isEmpty();
    }

    /** Resumes, up to so many, those of this level or above that have room. Returns how many that was. */
    int resumeDownTo(long level, int most) {
        int resumed = 0;
        while (resumed < most && !ahead.isEmpty() && ahead.getFirst().level() >= level) {
            LedgerEntry entry = ahead.removeFirst().entry();
            if (mayFindRoom && canResume(entry)) {
                Pauses.takeBack(entry.holding(), planner, step);
                resumed++;
            } else {
                keepPlace(entry);
            }
        }
        return resumed;
    }

    private boolean canResume(LedgerEntry entry) {
        Holding job = entry.holding();
        Duration left = Walltimes.left(entry, step.now());
        return Pauses.of(job).state() == Pause.State.RESUMABLE
                && check.allows(job, left, calendar.kept())
                && planner.hours().check(job.holder().queue(), step.now(), left).isEmpty();
    }

    private void keepPlace(LedgerEntry entry) {
        Holding job = entry.holding();
        if (planner.enforcesResumption()
                && Pauses.of(job).cause() == Cause.PREEMPTION
                && !state.bookings().confines(job.holder().queue())) {
            place(entry, step.now()).ifPresent(calendar::keep);
        }
    }

    public static Optional<Booking> place(LedgerEntry entry, Instant now) {
        Holding job = entry.holding();
        return Optional.ofNullable(Pauses.of(job).expectedEnd())
                .map(start -> new Booking(
                        "suspended " + job.id(),
                        Span.lasting(start.isAfter(now) ? start : now, Walltimes.left(entry, now)),
                        ResumeCheck.released(job),
                        job.sharing(),
                        null));
    }

    private static List<Waiting> inOrder(SchedulerState state, Step step) {
        if (state.ledger().suspended().isEmpty()) {
            return List.of();
        }
        Memo<Tally.Holder, Long> levels = new Memo<>(holder -> state.levelOf(holder, step));
        return state.ledger().suspended().stream()
                .filter(entry -> Pauses.of(entry.holding()).state() != Pause.State.HELD)
                .map(entry -> new Waiting(levels.get(entry.holding().holder()), entry))
                .sorted(ORDER)
                .toList();
    }
}
