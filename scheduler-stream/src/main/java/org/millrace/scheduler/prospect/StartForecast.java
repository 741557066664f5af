package org.millrace.scheduler.prospect;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.millrace.model.status.Explanation.Basis;
import org.millrace.scheduler.backfill.Backfill;
import org.millrace.scheduler.backfill.Contender;
import org.millrace.scheduler.backlog.Backlog;
import org.millrace.scheduler.backlog.Deferrals;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.ledger.Walltimes;
import org.millrace.scheduler.order.Ranking;
import org.millrace.scheduler.policy.SchedulingPolicy;
import org.millrace.schemas.backfill.TopJob;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.SchedulerRow;
import org.millrace.schemas.scheduler.Turn;
import org.millrace.schemas.scheduler.WaitReason;

/**
 * Works out when a job that cannot start now will. Those ahead of it are given places one by one, as top jobs are. If
 * they are too many, their work is spread over the partition's CPUs.
 */
public final class StartForecast {
    private static final int MOST_PLANNED = 100;

    /** Of each class, so many members stand for the rest. */
    private static final int SAMPLE = 16;

    private final Backlog backlog;
    private final SchedulingPolicy policy;
    private final Calendar calendar;
    private final Backfill backfill;
    private final Ranking ranking;
    private final boolean mayOvertake;
    private final Instant now;

    /**
     * @param backfill holds the top jobs that are ahead
     * @param mayOvertake whether a job may start before one that is ahead of it
     */
    public StartForecast(
            Backlog backlog,
            SchedulingPolicy policy,
            Calendar calendar,
            Backfill backfill,
            Ranking ranking,
            boolean mayOvertake) {
        this.backlog = backlog;
        this.policy = policy;
        this.calendar = calendar;
        this.backfill = backfill;
        this.ranking = ranking;
        this.mayOvertake = mayOvertake;
        this.now = calendar.now();
    }

    /** @param hasTime asked before each job is planned. Once it is false, the estimate is a rough one */
    public Prospect.Outlook of(
            Candidate job, List<Prospect.Chance> chances, Ranking.Position position, BooleanSupplier hasTime) {
        if (IntStream.range(0, chances.size()).noneMatch(request -> backfill.isEverPossible(contender(job, request)))) {
            return chances.stream().anyMatch(StartForecast::lacksWhatOthersMayFree)
                    ? Prospect.Unforeseeable.HELD_ELSEWHERE
                    : Prospect.Unforeseeable.NEEDS_A_CHANGE;
        }
        boolean planned = position.jobsAhead() <= MOST_PLANNED && planAll(position, hasTime);
        Optional<Prospect.Start> earliest = IntStream.range(0, chances.size())
                .mapToObj(request -> earliest(job, request))
                .flatMap(Optional::stream)
                .min(Comparator.comparing(Prospect.Start::at));
        if (earliest.isEmpty()) {
            return Prospect.Unforeseeable.NO_OPENING;
        }
        Prospect.Start start = earliest.get();
        // The calendar knows only this partition's jobs.
        if (!start.at().isAfter(now)
                && lacksWhatOthersMayFree(chances.get(start.allocation().request()))) {
            return Prospect.Unforeseeable.HELD_ELSEWHERE;
        }
        if (!planned && !chances.get(start.allocation().request()).limits().isEmpty()) {
            return Prospect.Unforeseeable.LONG_QUEUE_UNDER_LIMIT;
        }
        Instant at = planned ? start.at() : Collections.max(List.of(start.at(), endOfWork(position)));
        return Walltimes.isInSight(at, now)
                ? new Prospect.Start(planned ? Basis.PLANNED : Basis.ROUGH, at, start.allocation(), 0)
                : Prospect.Unforeseeable.NO_WALLTIME;
    }

    private static boolean lacksWhatOthersMayFree(Prospect.Chance chance) {
        return !chance.isHopeless() && chance.waitsFor(WaitReason.Rule.JOB_WIDE_RESOURCE);
    }

    private boolean planAll(Ranking.Position position, BooleanSupplier hasTime) {
        List<Candidate> starts = position.ahead().stream()
                .flatMap(ahead -> ahead.turns().stream())
                .map(backlog::candidate)
                .sorted(ranking.order())
                .flatMap(this::eachStartOf)
                .limit(MOST_PLANNED + 1)
                .toList();
        if (starts.size() > MOST_PLANNED) {
            return false;
        }
        for (Candidate start : starts) {
            if (!hasTime.getAsBoolean()) {
                return false;
            }
            for (int request = 0; request < start.requests().size() && !backfill.hasPromised(start.job()); request++) {
                backfill.promise(contender(start, request), false);
            }
        }
        return true;
    }

    /** Promises are kept by job, so an array's further subjobs go under ids of their own. */
    private Stream<Candidate> eachStartOf(Candidate job) {
        return IntStream.range(0, Math.min(startsOf(job), MOST_PLANNED + 1))
                .mapToObj(number -> new Candidate(
                        number == 0 ? job.job() : job.job().subjob(number),
                        job.version(),
                        job.holder(),
                        job.rank(),
                        job.priority(),
                        job.eligibleSince(),
                        job.requests()));
    }

    private Optional<Prospect.Start> earliest(Candidate job, int request) {
        backfill.promise(contender(job, request), true);
        Optional<TopJob> found = backfill.topJobs().stream()
                .filter(top -> top.job().equals(job.job()))
                .findFirst();
        backfill.release(job.job());
        Instant eligible = Collections.max(List.of(Deferrals.endOf(job, request), turnComes()));
        return found.map(top -> new Prospect.Start(
                Basis.PLANNED, Collections.max(List.of(top.start(), eligible)), top.allocation(), 0));
    }

    private Instant turnComes() {
        return mayOvertake
                ? now
                : backfill.topJobs().stream()
                        .map(TopJob::start)
                        .max(Comparator.naturalOrder())
                        .orElse(now);
    }

    /** When all CPUs, kept busy, would be through with what runs and what is ahead. */
    private Instant endOfWork(Ranking.Position position) {
        double cpuSeconds = 0;
        for (SchedulerRow.LedgerEntry entry : calendar.ledger().entries()) {
            cpuSeconds += work(entry.holding().amounts(), Walltimes.left(entry, now));
        }
        for (Ranking.Ahead ahead : position.ahead()) {
            cpuSeconds += ahead.waiting().reason().filter(WaitReason::never).isPresent() ? 0 : workOf(ahead.turns());
        }
        double seconds = cpuSeconds
                / (double)
                        Math.max(1, calendar.placer().capacity().levels("ncpus").total());
        return now.plusSeconds((long) Math.min(seconds, (double) Walltimes.ENDLESS.toSeconds()));
    }

    private double workOf(List<Turn> turns) {
        int looked = Math.min(SAMPLE, turns.size());
        double sum = 0;
        for (int index = 0; index < looked; index++) {
            Candidate job = backlog.candidate(turns.get((int) ((long) index * turns.size() / looked)));
            Map<String, Long> amounts = policy.applicant(job, 0).amounts();
            sum += startsOf(job) * work(amounts, Walltimes.held(amounts));
        }
        return sum * turns.size() / looked;
    }

    private static double work(Map<String, Long> amounts, Duration length) {
        return length.equals(Walltimes.ENDLESS)
                ? Double.POSITIVE_INFINITY
                : (double) amounts.getOrDefault("ncpus", 0L) * (double) length.toSeconds();
    }

    private int startsOf(Candidate job) {
        return backlog.offer(job.job()).orElseThrow().starts();
    }

    private Contender contender(Candidate job, int request) {
        return new Contender(job, request, policy.applicant(job, request));
    }
}
