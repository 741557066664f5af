package org.millrace.scheduler.state;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.calendar.Span;
import org.millrace.model.config.Config;
import org.millrace.model.policy.LogClass;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.request.Request;
import org.millrace.model.reservation.ReservedQueues;
import org.millrace.scheduler.backfill.Backfill;
import org.millrace.scheduler.backfill.Contender;
import org.millrace.scheduler.backfill.TopJobs;
import org.millrace.scheduler.backlog.RequestClass;
import org.millrace.scheduler.calendar.Bookings;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.calendar.Hours;
import org.millrace.scheduler.dynamic.DynamicGate;
import org.millrace.scheduler.dynamic.Readings;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.order.JobOrder;
import org.millrace.scheduler.order.NodeOrder;
import org.millrace.scheduler.placement.Pick;
import org.millrace.scheduler.placement.Placer;
import org.millrace.scheduler.placement.SetPolicy;
import org.millrace.scheduler.policy.Applicant;
import org.millrace.scheduler.policy.CheckedResources;
import org.millrace.scheduler.policy.SchedulingPolicy;
import org.millrace.scheduler.provision.ChangeRules;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Grouping;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.Holding.GrantState;
import org.millrace.schemas.scheduler.WaitReason;

/** Judges one request at a time under one configuration: gates first, then vnodes. It records nothing. */
public final class Planner {
    private final String partition;
    private final Config config;
    private final Ledger ledger;
    private final SchedulingPolicy policy;
    private final Bookings bookings;
    private final Instant since;
    private final PolicySettings settings;
    private final CheckedResources checked;
    private final Hours hours;
    private final boolean strict;
    private final boolean enforcesResumption;
    private final int backfillDepth;
    private final Grouping untimed;
    private final Grouping timed;
    private final JobOrder order;
    private final NodeOrder nodeOrder;
    private final SetPolicy sets;
    private final ChangeRules changeRules;
    private final DynamicGate dynamic;
    private @Nullable Placer placer;
    private long rankedVersion;

    Planner(String partition, Config config, Ledger ledger, Bookings bookings, Readings readings, Instant now) {
        this.partition = partition;
        this.config = config;
        this.ledger = ledger;
        this.bookings = bookings;
        this.since = now;
        this.settings = PolicySettings.of(config, partition, now);
        this.checked = new CheckedResources(settings, config);
        this.hours = new Hours(config, settings, bookings);
        this.strict = settings.flag("strict_ordering");
        this.enforcesResumption = settings.flag("sched_preempt_enforce_resumption");
        this.backfillDepth =
                strict ? settings.number("backfill_depth").orElse(1L).intValue() : 0;
        this.policy = new SchedulingPolicy(checked.config(), partition, settings);
        this.order = new JobOrder(config, settings, policy);
        this.nodeOrder = new NodeOrder(settings, config.resources());
        this.sets = SetPolicy.of(config, settings);
        this.changeRules = ChangeRules.of(config, settings);
        this.dynamic = new DynamicGate(settings, config.resources(), readings);
        this.untimed = order.refine(dynamic.refine(policy.grouping()));
        this.timed = untimed.and("walltime");
    }

    boolean isFor(Config current, Instant now) {
        return config.equals(current)
                && settings.nextChange()
                        .map(change -> !now.isBefore(since) && now.isBefore(change))
                        .orElse(true);
    }

    public PolicySettings settings() {
        return settings;
    }

    public Hours hours() {
        return hours;
    }

    public boolean logsAttempts() {
        return LogClass.DEBUG2.isWanted(config, partition);
    }

    public boolean isStrict() {
        return strict;
    }

    /** Whether there are suspended jobs whose places may have to be kept. */
    public boolean enforcesResumption() {
        return enforcesResumption && !ledger.suspended().isEmpty();
    }

    /** Whether it matters when jobs end. */
    public boolean looksAhead() {
        return !bookings.isEmpty() || backfillDepth > 0 || enforcesResumption;
    }

    /** How many top jobs a pass may have. */
    public int backfillDepth() {
        return backfillDepth;
    }

    public SchedulingPolicy policy() {
        return policy;
    }

    public JobOrder order() {
        return order;
    }

    public Placer placer() {
        if (placer == null || placer.isOutOfDate() || (rankedVersion != ledger.version() && nodeOrder.followsLoad())) {
            placer = new Placer(ledger, config.resources(), nodeOrder.in(ledger), checked::contains, sets, changeRules);
            rankedVersion = ledger.version();
        }
        return placer;
    }

    /** Walltimes tell requests apart only while there is something on the calendar. */
    public Grouping grouping() {
        return looksAhead() || hours.looksAtWalltime() ? timed : untimed;
    }

    public Calendar calendar(Instant now) {
        return new Calendar(
                ledger,
                this::placer,
                bookings,
                policy.pools(),
                now,
                (queue, span) -> hours.check(queue, span.from(), Duration.between(span.from(), span.to()))
                        .isEmpty());
    }

    public Backfill backfill(TopJobs before, Calendar calendar) {
        return new Backfill(partition, policy, dynamic, calendar, hours, before);
    }

    public Contender contender(Candidate candidate, int request) {
        return new Contender(candidate, request, policy.applicant(candidate, request));
    }

    /** Vnodes for a request that starts now, clear of all bookings but with no regard for top jobs. */
    public Optional<Allocation> place(Candidate candidate, int request, Calendar calendar) {
        if (hasLostItsReservation(candidate.holder().queue())) {
            return Optional.empty();
        }
        Duration length = contender(candidate, request).length();
        return calendar.fitNow(candidate.holder().queue(), candidate.requests().get(request), length, List.of())
                .flatMap(picks -> placer().allocate(
                                partition, request, candidate.requests().get(request), picks));
    }

    /** Why {@link #place} finds nothing, unless it does. */
    public Optional<WaitReason> lackOfVnodes(Candidate candidate, int request, Calendar calendar) {
        if (place(candidate, request, calendar).isPresent()) {
            return Optional.empty();
        }
        Optional<WaitReason> byChanges = byChanges(candidate, request, calendar);
        if (byChanges.isPresent()) {
            return byChanges;
        }
        if (bookings.confines(candidate.holder().queue())) {
            return Optional.of(WaitReason.of(WaitReason.Rule.NO_FREE_NODES));
        }
        return placer().obstacle(partition, candidate, request)
                .or(() -> Optional.of(WaitReason.of(WaitReason.Rule.CALENDAR_CONFLICT)));
    }

    /** The vnodes with room cannot be provisioned, or that would take the job into dedicated time. */
    private Optional<WaitReason> byChanges(Candidate candidate, int index, Calendar calendar) {
        String queue = candidate.holder().queue();
        Request request = candidate.requests().get(index);
        if (!placer().asksForValues(request)) {
            return Optional.empty();
        }
        return calendar.changeObstacle(queue, request)
                .or(() -> placer().pick(queue, request, placer().vacancy())
                        .map(picks -> placer().changes(request, picks)
                                .time()
                                .plus(contender(candidate, index).length()))
                        .flatMap(length -> hours.check(queue, calendar.now(), length)));
    }

    /** The ledger entry for a request of this class, if it can start now. */
    public Optional<Holding> plan(RequestClass waiting, Contender contender, Backfill backfill, Instant now) {
        if (stoppedBy(waiting, contender, now).isPresent()) {
            return Optional.empty();
        }
        return backfill.place(contender).map(allocation -> holding(contender, allocation));
    }

    /** The same for a job that has been kept a place, which is known to be clear. */
    public Optional<Holding> planOn(Allocation place, RequestClass waiting, Candidate candidate, Instant now) {
        Contender contender = contender(candidate, place.request());
        if (stoppedBy(waiting, contender, now).isPresent()
                || !calendar(now)
                        .leavesReservedPools(contender.applicant().amounts(), Span.lasting(now, contender.length()))) {
            return Optional.empty();
        }
        List<Pick> picks = place.slots().stream()
                .map(slot -> new Pick(slot.chunk(), ledger.node(slot.vnode()).orElseThrow(), place.amounts(slot)))
                .toList();
        // A manager may have changed a vnode's values while the victims left.
        return placer().allocate(
                        partition, place.request(), candidate.requests().get(place.request()), picks)
                .filter(allocation -> !allocation.needsProvisioning())
                .map(allocation -> holding(contender, allocation));
    }

    /** Whether nothing keeps a request back that preempting others could not cure. */
    public boolean waitsOnlyForRoom(RequestClass waiting, Contender contender, Instant now) {
        Applicant applicant = contender.applicant();
        return !waiting.isDeferred()
                && hours.check(applicant.holder().queue(), now, contender.length())
                        .or(() -> dynamic.check(applicant))
                        .or(waiting::denial)
                        .isEmpty();
    }

    private Holding holding(Contender contender, Allocation allocation) {
        SortedMap<String, Long> amounts = contender.applicant().amounts();
        boolean pooled = needsGrant(contender.candidate().holder(), amounts);
        return Holding.of(contender.candidate(), allocation, amounts, pooled ? GrantState.ASKED : GrantState.NONE);
    }

    /** Why the first request of a class cannot start now, unless it can. */
    public Optional<WaitReason> obstacle(RequestClass waiting, Candidate candidate, Instant now) {
        int request = waiting.head().request();
        if (waiting.isDeferred()) {
            return policy.checkResources(policy.applicant(candidate, request), ledger.running())
                    .filter(WaitReason::never)
                    .or(() -> lackOfVnodes(candidate, request, calendar(now)).filter(WaitReason::never))
                    .or(() -> stoppedBy(waiting, contender(candidate, request), now));
        }
        return stoppedBy(waiting, contender(candidate, request), now)
                .or(() -> lackOfVnodes(candidate, request, calendar(now)));
    }

    public boolean needsGrant(Tally.Holder holder, SortedMap<String, Long> amounts) {
        return !policy.pools().touchedBy(holder.queue(), amounts).isEmpty();
    }

    /** What the hours and each gate have against a request, where a pass stops at the first. */
    public List<WaitReason> objections(Contender contender, Instant now) {
        Applicant applicant = contender.applicant();
        List<WaitReason> all = new ArrayList<>();
        hours.check(applicant.holder().queue(), now, contender.length()).ifPresent(all::add);
        all.addAll(policy.checkEach(applicant, ledger.running()));
        dynamic.check(applicant).ifPresent(all::add);
        return all;
    }

    private Optional<WaitReason> stoppedBy(RequestClass waiting, Contender contender, Instant now) {
        Applicant applicant = contender.applicant();
        if (waiting.isDeferred()) {
            return Optional.of(WaitReason.of(WaitReason.Rule.ALT_WAIT));
        }
        if (hasLostItsReservation(applicant.holder().queue())) {
            return Optional.of(WaitReason.of(WaitReason.Rule.QUEUE_NOT_STARTED));
        }
        return hours.check(applicant.holder().queue(), now, contender.length())
                .or(() -> policy.check(applicant, ledger.running()))
                .or(() -> dynamic.check(applicant))
                .or(waiting::denial);
    }

    /** A booking is cancelled before its queue is stopped, and its jobs must not run elsewhere meanwhile. */
    private boolean hasLostItsReservation(String queue) {
        return !bookings.confines(queue)
                && config.queue(queue).filter(ReservedQueues::isReserved).isPresent();
    }
}
