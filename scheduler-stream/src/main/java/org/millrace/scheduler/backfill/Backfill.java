package org.millrace.scheduler.backfill;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.millrace.model.calendar.Span;
import org.millrace.model.job.JobId;
import org.millrace.scheduler.calendar.Booking;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.calendar.Hours;
import org.millrace.scheduler.dynamic.DynamicGate;
import org.millrace.scheduler.placement.Pick;
import org.millrace.scheduler.policy.SchedulingPolicy;
import org.millrace.schemas.backfill.TopJob;
import org.millrace.schemas.scheduler.Allocation;

/** The top jobs of one pass, in their order, and the starts that leave their times alone. */
public final class Backfill {
    /** Moving top jobs takes a look at every vnode, so a pass stops trying where it keeps failing. */
    private static final int MOST_FAILED_MOVES = 16;

    private final String partition;
    private final Calendar calendar;
    private final Hours hours;
    private final FutureLimits limits;
    private final TopJobs before;
    private List<Promise> promises = new ArrayList<>();
    private int failedMoves;

    public Backfill(
            String partition,
            SchedulingPolicy policy,
            DynamicGate dynamic,
            Calendar calendar,
            Hours hours,
            TopJobs before) {
        this.partition = partition;
        this.calendar = calendar;
        this.hours = hours;
        this.limits = new FutureLimits(policy, dynamic, calendar);
        this.before = before;
    }

    public int size() {
        return promises.size();
    }

    public List<TopJob> topJobs() {
        return promises.stream().map(Promise::top).toList();
    }

    public boolean hasPromised(JobId job) {
        return promises.stream().anyMatch(promise -> promise.top().job().equals(job));
    }

    public List<Booking> promisedToOthers(JobId job) {
        return Promise.bookings(promisesBut(job));
    }

    /** For a top job that has started with another of its requests. */
    public void release(JobId job) {
        promises.removeIf(promise -> promise.top().job().equals(job));
    }

    public boolean isEverPossible(Contender contender) {
        return search(contender).isEverPossible();
    }

    /**
     * Makes a request the next top job, unless no start is in sight. An estimate that is still good gives way only to
     * an earlier one, and a new one keeps the old vnodes if it can, so that one top job does not keep shifting the others.
     *
     * @param mayBeEarlier false if nothing has been freed since the last pass
     */
    public void promise(Contender contender, boolean mayBeEarlier) {
        StartSearch search = search(contender);
        Optional<Promise> last = lastPromise(contender);
        Optional<Promise> standing = last.filter(search::confirms);
        Optional<Instant> start = Optional.empty();
        if (standing.isEmpty() || mayBeEarlier) {
            start = search.earliestBefore(standing.map(Promise::start).orElse(Span.END_OF_TIME));
        }
        start.flatMap(time -> last.flatMap(promise -> search.picksWithin(promise, time))
                        .or(() -> search.picksAt(time))
                        .flatMap(picks -> promise(contender, time, picks)))
                .or(() -> standing)
                .ifPresent(promises::add);
    }

    /** Vnodes on which a request can start now and delay no top job. The caller must then start it. */
    public Optional<Allocation> place(Contender contender) {
        List<Promise> others = promisesBut(contender.job());
        List<Booking> booked = Promise.bookings(others);
        Optional<List<Pick>> picks = onPromisedVnodes(contender, booked)
                .or(() -> calendar.fitNow(contender.queue(), contender.request(), contender.length(), booked));
        boolean overtakes = !others.isEmpty() && !calendar.bookings().confines(contender.queue());
        if (picks.isPresent()) {
            boolean allowed = !overtakes || limits.allow(contender, calendar.now(), others);
            return allowed ? allocate(contender, picks.get()) : Optional.empty();
        }
        return overtakes ? placeByMovingTopJobs(contender, others) : Optional.empty();
    }

    /** A top job whose time has come takes the vnodes that the later ones have planned around. */
    private Optional<List<Pick>> onPromisedVnodes(Contender contender, List<Booking> booked) {
        return lastPromise(contender)
                .filter(promise -> !promise.start().isAfter(calendar.now()))
                .flatMap(promise -> calendar.fitWithin(
                        promise.booking(),
                        contender.queue(),
                        contender.request(),
                        contender.from(calendar.now()),
                        booked));
    }

    /** A top job is promised a time, not vnodes: it may just as well take others that are free by then. */
    private Optional<Allocation> placeByMovingTopJobs(Contender contender, List<Promise> others) {
        if (failedMoves >= MOST_FAILED_MOVES || !leavesEnoughCpus(contender, others)) {
            return Optional.empty();
        }
        Optional<Promise> started = calendar.fitNow(
                        contender.queue(), contender.request(), contender.length(), List.of())
                .filter(picks -> limits.allow(contender, calendar.now(), others))
                .flatMap(picks -> allocate(contender, picks))
                .map(allocation -> Promise.toStart(contender, calendar.now(), allocation));
        return started.filter(this::makeWayFor).map(promise -> promise.top().allocation());
    }

    private boolean leavesEnoughCpus(Contender contender, List<Promise> others) {
        long asked = contender.applicant().amounts().getOrDefault("ncpus", 0L);
        if (asked > calendar.placer().vacancy().levels("ncpus").total()) {
            return false;
        }
        Span span = contender.from(calendar.now());
        List<Booking> booked = Promise.bookings(others);
        return others.stream()
                .map(Promise::start)
                .filter(span::contains)
                .allMatch(start -> asked
                        <= calendar.throughout(new Span(start, start.plusMillis(1)), "", booked)
                                .levels("ncpus")
                                .total());
    }

    /** Moves the top jobs that a start would disturb to other vnodes, all or none. */
    private boolean makeWayFor(Promise started) {
        List<Promise> moved = new ArrayList<>(promises);
        for (int index = 0; index < moved.size(); index++) {
            Promise top = moved.get(index);
            if (top.top().job().equals(started.top().job())
                    || !top.booking().span().overlaps(started.booking().span())) {
                continue;
            }
            List<Booking> inTheWay = new ArrayList<>(Promise.bookings(moved));
            inTheWay.set(index, started.booking());
            Optional<Promise> kept = calendar.holds(top.booking(), inTheWay) ? Optional.of(top) : move(top, inTheWay);
            if (kept.isEmpty()) {
                failedMoves++;
                return false;
            }
            moved.set(index, kept.get());
        }
        promises = moved;
        return true;
    }

    private Optional<Promise> move(Promise top, List<Booking> inTheWay) {
        Contender contender = top.contender();
        return calendar.fitJob(contender.queue(), contender.request(), contender.from(top.start()), inTheWay)
                .flatMap(picks -> promise(contender, top.start(), picks));
    }

    private List<Promise> promisesBut(JobId job) {
        return hasPromised(job)
                ? promises.stream()
                        .filter(promise -> !promise.top().job().equals(job))
                        .toList()
                : promises;
    }

    private Optional<Promise> lastPromise(Contender contender) {
        return before.of(contender.job(), contender.candidate().version())
                .filter(top -> top.allocation().request() == contender.index())
                .map(top -> Promise.of(contender, top.start(), top.allocation()));
    }

    private Optional<Promise> promise(Contender contender, Instant start, List<Pick> picks) {
        return allocate(contender, picks).map(allocation -> Promise.of(contender, start, allocation));
    }

    private Optional<Allocation> allocate(Contender contender, List<Pick> picks) {
        return calendar.placer().allocate(partition, contender.index(), contender.request(), picks);
    }

    private StartSearch search(Contender contender) {
        return new StartSearch(contender, promises, calendar, hours, limits);
    }
}
