package org.millrace.scheduler;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.millrace.model.calendar.Span;
import org.millrace.model.config.Config;
import org.millrace.model.job.JobId;
import org.millrace.model.status.Explanation.Basis;
import org.millrace.scheduler.backfill.Backfill;
import org.millrace.scheduler.backfill.Contender;
import org.millrace.scheduler.backlog.Deferrals;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.order.Precedence;
import org.millrace.scheduler.order.Ranking;
import org.millrace.scheduler.pass.Pauses;
import org.millrace.scheduler.pass.Resumptions;
import org.millrace.scheduler.preemption.VictimChoice;
import org.millrace.scheduler.prospect.Prospect;
import org.millrace.scheduler.prospect.StartForecast;
import org.millrace.scheduler.state.Planner;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.backfill.TopJob;
import org.millrace.schemas.pool.Pool;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.WaitReason;
import org.millrace.schemas.scheduler.WaitReason.Rule;
import org.millrace.schemas.suspension.Cause;

/** Asks a scheduler how one job stands, by the rules of a pass. It records nothing, and the job need not be waiting. */
public final class Inquiry {
    private static final int MOST_SIEVES = 8;

    private final SchedulerState state;
    private final Config config;
    private final String partition;
    private final Candidate job;
    private final Instant now;
    private final Planner planner;
    private final Calendar calendar;
    private final Backfill backfill;
    private final Ranking ranking;
    private final Ranking.Position position;

    public Inquiry(SchedulerState state, Config config, String partition, Candidate job, Instant now) {
        this.state = state;
        this.config = config;
        this.partition = partition;
        this.job = job;
        this.now = now;
        planner = state.planner(partition, config, now);
        planner.hours().forget();
        calendar = planner.calendar(now);
        backfill = planner.backfill(state.topJobs(), calendar);
        ranking = planner.order().ranking(state.backlog(), state.ledger().running(), state.usage(), now);
        position = ranking.positionOf(job);
    }

    /**
     * @param poolsInUse over all partitions
     * @param hasTime bounds the work on the expected start
     */
    public Prospect prospect(ToLongFunction<Pool> poolsInUse, BooleanSupplier hasTime) {
        keepPlacesOfSuspendedJobs();
        promiseTopJobsAhead();
        List<Prospect.Chance> chances = IntStream.range(0, job.requests().size())
                .mapToObj(request -> chanceOf(planner.contender(job, request), poolsInUse))
                .toList();
        return new Prospect(position.jobsAhead() + 1, position.others() + 1, chances, outlook(chances, hasTime));
    }

    private Prospect.Outlook outlook(List<Prospect.Chance> chances, BooleanSupplier hasTime) {
        if (chances.stream().allMatch(Prospect.Chance::isHopeless) && !isConfined()) {
            return Prospect.Unforeseeable.NEEDS_A_CHANGE;
        }
        if (chances.get(0).waitsFor(Rule.QUEUE_NOT_STARTED, Rule.SCHEDULING_OFF, Rule.NO_SCHEDULER) && !isConfined()) {
            return Prospect.Unforeseeable.STOPPED;
        }
        boolean mayOvertake = !planner.isStrict() || planner.backfillDepth() > 0;
        return startNow(chances)
                .or(() -> startByPreempting(chances))
                .or(this::promisedStart)
                .orElseGet(() -> isConfined()
                        ? Prospect.Unforeseeable.RESERVED
                        : new StartForecast(state.backlog(), planner.policy(), calendar, backfill, ranking, mayOvertake)
                                .of(job, chances, position, hasTime));
    }

    private void keepPlacesOfSuspendedJobs() {
        if (planner.enforcesResumption()) {
            state.ledger().suspended().stream()
                    .filter(entry -> Pauses.of(entry.holding()).cause() == Cause.PREEMPTION)
                    .filter(entry -> levelOf(entry.holding().holder()) >= levelOf(job.holder()))
                    .forEach(entry -> Resumptions.place(entry, now).ifPresent(calendar::keep));
        }
    }

    private long levelOf(Tally.Holder holder) {
        return planner.order().precedence().of(holder, state.ledger().running(), state.usage());
    }

    private void promiseTopJobsAhead() {
        state.topJobs().all().stream()
                .filter(state::isCurrent)
                .map(top -> planner.contender(
                        state.backlog().offer(top.job()).orElseThrow().candidate(),
                        top.allocation().request()))
                .filter(top -> ranking.order().compare(top.candidate(), job) < 0)
                .sorted(Comparator.comparing(Contender::candidate, ranking.order()))
                .forEach(top -> backfill.promise(top, false));
    }

    private Prospect.Chance chanceOf(Contender contender, ToLongFunction<Pool> poolsInUse) {
        List<WaitReason> reasons = new ArrayList<>(planner.objections(contender, now));
        if (reasons.stream().noneMatch(reason -> reason.rule() == Rule.JOB_WIDE_RESOURCE)) {
            planner.policy()
                    .pools()
                    .shortage(job.holder().queue(), contender.applicant().amounts(), poolsInUse)
                    .ifPresent(shortage -> reasons.add(planner.policy().reason(shortage)));
        }
        Instant eligible = Deferrals.endOf(job, contender.index());
        if (contender.index() > 0 && eligible.isAfter(now)) {
            reasons.add(0, WaitReason.of(Rule.ALT_WAIT));
        }
        // The calendar has no room for a job whose pool is short, whatever is promised.
        boolean lacksPool = reasons.stream().anyMatch(reason -> reason.rule() == Rule.JOB_WIDE_RESOURCE);
        planner.lackOfVnodes(job, contender.index(), calendar)
                .filter(reason -> !lacksPool || reason.rule() != Rule.CALENDAR_CONFLICT)
                .ifPresent(reasons::add);
        List<JobId> keptFor = reasons.isEmpty() ? jobsInTheWayOf(contender) : List.of();
        if (!keptFor.isEmpty()) {
            reasons.add(WaitReason.of(planner.backfillDepth() == 0 ? Rule.STRICT_ORDER : Rule.CALENDAR_CONFLICT));
        }
        reasons.sort(Comparator.comparing(reason -> !reason.never()));
        return new Prospect.Chance(
                reasons,
                planner.policy()
                        .limitsReached(contender.applicant(), state.ledger().running()),
                planner.hours()
                        .nextChance(job.holder().queue(), Collections.max(List.of(now, eligible)), contender.length())
                        .map(Span::from),
                keptFor,
                isConfined() ? List.of() : planner.placer().sift(job, contender.index(), MOST_SIEVES));
    }

    private List<JobId> jobsInTheWayOf(Contender contender) {
        if (!planner.isStrict() || isConfined()) {
            return List.of();
        }
        if (planner.backfillDepth() > 0) {
            return backfill.place(contender).isPresent()
                    ? List.of()
                    : backfill.topJobs().stream().map(TopJob::job).toList();
        }
        return position.ahead().stream()
                .filter(ahead -> ahead.waiting().denial().isEmpty())
                .map(ahead -> state.backlog().candidate(ahead.turns().get(0)))
                .filter(this::isWaitedFor)
                .limit(1)
                .map(Candidate::job)
                .toList();
    }

    private boolean isWaitedFor(Candidate other) {
        String queue = other.holder().queue();
        return !state.bookings().confines(queue)
                && IntStream.range(0, other.requests().size())
                        .mapToObj(request -> planner.contender(other, request))
                        .anyMatch(each ->
                                planner.hours().check(queue, now, each.length()).isEmpty()
                                        && backfill.isEverPossible(each));
    }

    private Optional<Prospect.Outlook> startNow(List<Prospect.Chance> chances) {
        Instant pass = state.cycleGap().nextCycle().filter(now::isBefore).orElse(now);
        return IntStream.range(0, chances.size())
                .filter(request -> chances.get(request).reasons().isEmpty())
                .mapToObj(request -> backfill.place(planner.contender(job, request)))
                .flatMap(Optional::stream)
                .findFirst()
                .map(allocation -> new Prospect.Start(Basis.NOW, pass, allocation, 0));
    }

    private Optional<Prospect.Outlook> startByPreempting(List<Prospect.Chance> chances) {
        Precedence precedence = planner.order().precedence();
        if (precedence.isFlat() || levelOf(job.holder()) <= precedence.lowest()) {
            return Optional.empty();
        }
        VictimChoice choice =
                new VictimChoice(state, config, planner.settings(), planner.policy(), precedence, calendar);
        return IntStream.range(0, chances.size())
                .filter(request -> !waitsForItsTime(chances.get(request)))
                .mapToObj(request -> choice.choose(
                                planner.contender(job, request), backfill.promisedToOthers(job.job()))
                        .flatMap(plan -> planner.placer()
                                .allocate(partition, request, plan.picks())
                                .<Prospect.Outlook>map(place -> new Prospect.Start(
                                        Basis.NOW, now, place, plan.victims().size()))))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static boolean waitsForItsTime(Prospect.Chance chance) {
        return chance.waitsFor(Rule.ALT_WAIT, Rule.QUEUE_WINDOW, Rule.DEDICATED_TIME, Rule.CROSSES_DEDICATED_TIME);
    }

    private Optional<Prospect.Outlook> promisedStart() {
        return state.estimate(job.job(), now)
                .map(top -> new Prospect.Start(Basis.PROMISED, top.start(), top.allocation(), 0));
    }

    private boolean isConfined() {
        return state.bookings().confines(job.holder().queue());
    }
}
