package org.millrace.scheduler.state;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.Config;
import org.millrace.model.job.JobId;
import org.millrace.owner.Step;
import org.millrace.owner.table.Store;
import org.millrace.scheduler.backfill.TopJobs;
import org.millrace.scheduler.backlog.Agenda;
import org.millrace.scheduler.backlog.Backlog;
import org.millrace.scheduler.backlog.RequestClass;
import org.millrace.scheduler.calendar.Bookings;
import org.millrace.scheduler.calendar.WindowWatch;
import org.millrace.scheduler.dynamic.Readings;
import org.millrace.scheduler.fairshare.Metering;
import org.millrace.scheduler.fairshare.UsageBook;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.ledger.Walltimes;
import org.millrace.scheduler.partition.CycleGap;
import org.millrace.scheduler.policy.WaitComments;
import org.millrace.scheduler.preemption.PreemptionBook;
import org.millrace.scheduler.reservation.Promises;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.backfill.TopJob;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.WaitReason;

/** All that one partition's scheduler knows. */
public final class SchedulerState {
    private final Ledger ledger;
    private final Backlog backlog;
    private final Agenda agenda;
    private final CycleGap cycleGap;
    private final Bookings bookings = new Bookings();
    private final TopJobs topJobs;
    private final Promises promises;
    private final WindowWatch windowWatch;
    private final UsageBook usage;
    private final Readings readings;
    private final PreemptionBook preemptions;
    private @Nullable Planner planner;

    public SchedulerState(Store store) {
        ledger = new Ledger(store);
        usage = new UsageBook(store);
        readings = new Readings(store, ledger);
        preemptions = new PreemptionBook(store);
        backlog = new Backlog(store);
        agenda = new Agenda(store);
        cycleGap = new CycleGap(store);
        topJobs = new TopJobs(store);
        promises = new Promises(store, bookings);
        windowWatch = new WindowWatch(store);
    }

    public Ledger ledger() {
        return ledger;
    }

    /** Why each request of a waiting job, or of the waiting subjobs of an array, waits; as far as that is known. */
    public List<WaitReason> reasons(JobId job) {
        return backlog.classesOf(job.parent()).stream()
                .flatMap(waiting -> waiting.reason().stream())
                .toList();
    }

    /** The comment of a waiting job, for a reader from whom nothing is hidden. */
    public Optional<String> comment(JobId job) {
        return foremostReason(job).map(WaitComments::of);
    }

    /** The reason of a job's first request that could ever run, else of its first. */
    public Optional<WaitReason> foremostReason(JobId job) {
        List<WaitReason> reasons = reasons(job);
        boolean allKnown = reasons.size() == backlog.classesOf(job.parent()).size();
        return reasons.stream()
                .filter(reason -> !reason.never())
                .findFirst()
                .or(() -> allKnown ? reasons.stream().findFirst() : Optional.empty());
    }

    /** The reason of each of its requests that has one, by the request's number from 1. */
    public Map<String, WaitReason> reasonsByNumber(JobId job) {
        Map<String, WaitReason> reasons = new LinkedHashMap<>();
        List<RequestClass> classes = backlog.classesOf(job);
        for (int request = 0; request < classes.size(); request++) {
            String number = Integer.toString(request + 1);
            classes.get(request).reason().ifPresent(reason -> reasons.put(number, reason));
        }
        return reasons;
    }

    /** Where and when a top job is expected to start. Empty also if that depends on a job without a walltime. */
    public Optional<TopJob> estimate(JobId job, Instant now) {
        return backlog.offer(job)
                .flatMap(offer -> topJobs.of(job, offer.candidate().version()))
                .filter(top -> Walltimes.isInSight(top.start(), now));
    }

    public TopJobs topJobs() {
        return topJobs;
    }

    /** Whether the job still waits, unchanged. */
    public boolean isCurrent(TopJob top) {
        return backlog.offer(top.job())
                .filter(offer -> offer.starts() > 0 && offer.candidate().version() == top.version())
                .isPresent();
    }

    public WindowWatch windowWatch() {
        return windowWatch;
    }

    public Promises promises() {
        return promises;
    }

    public Bookings bookings() {
        return bookings;
    }

    /** Whether it is part of the way through its waiting jobs. */
    public boolean isInPass() {
        return agenda.isPassUnfinished();
    }

    public UsageBook usage() {
        return usage;
    }

    public PreemptionBook preemptions() {
        return preemptions;
    }

    /** The level of preemption that a job of this holder has now. */
    public long levelOf(Tally.Holder holder, Step step) {
        return planner(step).order().precedence().of(holder, ledger.running(), usage);
    }

    public Readings readings() {
        return readings;
    }

    public Backlog backlog() {
        return backlog;
    }

    public CycleGap cycleGap() {
        return cycleGap;
    }

    public Agenda agenda() {
        return agenda;
    }

    /** It is kept between steps only to save work: a new one decides the same. */
    public Planner planner(Step step) {
        return planner(step.shard().partition(), step.config(), step.now());
    }

    public Planner planner(String partition, Config config, Instant now) {
        if (planner == null || !planner.isFor(config, now)) {
            planner = new Planner(partition, config, ledger, bookings, readings, now);
        }
        return planner;
    }

    public RequestClass classOf(JobId job, int request) {
        return backlog.classesOf(job).get(request);
    }

    public void offer(Candidate candidate, int starts, Instant at) {
        backlog.add(candidate, starts, ledger.nextId(), at);
    }

    public void explain(JobId job, int request, WaitReason reason) {
        backlog.classes().explain(classOf(job, request), reason);
    }

    public void deny(JobId job, int request, WaitReason reason) {
        backlog.classes().deny(classOf(job, request), reason);
    }

    public void allocate(Holding holding, Instant at) {
        ledger.put(holding, at);
        ledger.locks().lock(holding.allocation(), false);
        int awaiting = holding.isTentative() ? 1 : 0;
        backlog.sourceOf(holding).ifPresent(offer -> backlog.adjust(offer, -1, awaiting));
    }

    public void holdGrant(long allocation) {
        Holding holding = ledger.holding(allocation).orElseThrow();
        stopAwaitingGrant(holding, 0);
        ledger.put(holding.granted());
    }

    public void shrink(Allocation kept, SortedMap<String, Long> amounts) {
        ledger.put(ledger.holding(kept.id()).orElseThrow().reducedTo(kept, amounts));
    }

    public void retime(long allocation, SortedMap<String, Long> amounts) {
        shrink(ledger.holding(allocation).orElseThrow().allocation(), amounts);
    }

    public void free(long allocation) {
        Holding holding = ledger.holding(allocation).orElseThrow();
        stopAwaitingGrant(holding, 1);
        ledger.remove(holding);
        ledger.locks().unlockUnordered(allocation);
    }

    private void stopAwaitingGrant(Holding holding, int startsGivenBack) {
        if (holding.isTentative()) {
            backlog.sourceOf(holding).ifPresent(offer -> backlog.adjust(offer, startsGivenBack, -1));
        }
    }

    public Metering metering(Step step) {
        return new Metering(planner(step).order().fairshare(), usage(), ledger(), step);
    }
}
