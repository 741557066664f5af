package org.millrace.scheduler.backlog;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.millrace.model.job.JobId;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.ClassKey;
import org.millrace.schemas.scheduler.Grouping;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.SchedulerRow.CurrentGrouping;
import org.millrace.schemas.scheduler.SchedulerRow.OpenOffer;
import org.millrace.schemas.scheduler.Turn;

/** The jobs that want to start. Each request of a job with starts left is a member of one class. */
public final class Backlog {
    private final Table<OpenOffer> offerRows;
    private final Table<CurrentGrouping> groupingRow;
    private final RequestClasses classes;
    private final Map<JobId, OpenOffer> offers;
    private final Map<JobId, List<RequestClass>> memberships;
    private final Deferrals deferrals = new Deferrals();
    private Grouping grouping;

    public Backlog(Store store) {
        offerRows = new Table<>(store, "offer", OpenOffer.class);
        groupingRow = new Table<>(store, "grouping", CurrentGrouping.class);
        classes = new RequestClasses(store);
        grouping = groupingRow.get(Key.ALL).map(CurrentGrouping::grouping).orElse(Grouping.COARSEST);
        List<OpenOffer> stored = offerRows.all();
        offers = new HashMap<>(2 * stored.size());
        memberships = new HashMap<>(2 * stored.size());
        OpenOffer previous = null;
        for (OpenOffer offer : stored) {
            offers.put(offer.candidate().job(), offer);
            // Most jobs of a long queue are like the one before, so their classes need not be looked up.
            if (previous != null && waitAlike(previous, offer)) {
                joinClassesOf(previous, offer);
            } else {
                join(offer);
            }
            previous = offer;
        }
        classes.readNotes();
    }

    public RequestClasses classes() {
        return classes;
    }

    public Deferrals deferrals() {
        return deferrals;
    }

    public Grouping grouping() {
        return grouping;
    }

    public Optional<OpenOffer> offer(JobId job) {
        return Optional.ofNullable(offers.get(job));
    }

    public Candidate candidate(Turn turn) {
        return offer(turn.job()).orElseThrow().candidate();
    }

    /** The class of each of the job's requests, or none if it has no starts left. */
    public List<RequestClass> classesOf(JobId job) {
        return memberships.getOrDefault(job, List.of());
    }

    /** The offer that an allocation came from, unless that has been withdrawn or replaced. */
    public Optional<OpenOffer> sourceOf(Holding holding) {
        return offer(holding.job()).filter(offer -> !holding.forced() && holding.id() >= offer.firstAllocation());
    }

    public void add(Candidate candidate, int starts, long nextAllocation, Instant at) {
        OpenOffer open = offers.get(candidate.job());
        if (open != null && open.candidate().version() == candidate.version()) {
            adjust(open, starts, 0);
        } else {
            withdraw(candidate.job());
            adjust(new OpenOffer(candidate, 0, 0, nextAllocation, Deferrals.of(candidate, at)), starts, 0);
        }
    }

    public void endWaits(JobId job, Instant at) {
        OpenOffer was = offer(job).orElseThrow();
        OpenOffer offer = new OpenOffer(
                was.candidate(),
                was.starts(),
                was.awaitingGrant(),
                was.firstAllocation(),
                Deferrals.of(was.candidate(), at));
        leave(was);
        join(offer);
        offers.put(job, offer);
        offerRows.put(Key.of(job.number()), offer);
    }

    public void withdraw(JobId job) {
        offer(job).ifPresent(offer -> adjust(offer, -offer.starts(), -offer.awaitingGrant()));
    }

    /** Adds to an offer's two counts. It is dropped when both are zero. */
    public void adjust(OpenOffer was, int starts, int awaitingGrant) {
        JobId job = was.candidate().job();
        OpenOffer offer = new OpenOffer(
                was.candidate(),
                was.starts() + starts,
                was.awaitingGrant() + awaitingGrant,
                was.firstAllocation(),
                was.deferred());
        if (was.starts() == 0) {
            join(offer);
        } else if (offer.starts() == 0) {
            leave(offer);
        }
        if (offer.starts() == 0 && offer.awaitingGrant() == 0) {
            offers.remove(job);
            offerRows.remove(Key.of(job.number()));
        } else {
            offers.put(job, offer);
            offerRows.put(Key.of(job.number()), offer);
        }
    }

    public void regroup(Grouping latest) {
        offers.values().forEach(this::leave);
        grouping = latest;
        groupingRow.put(Key.ALL, new CurrentGrouping(latest));
        offers.values().forEach(this::join);
    }

    private void join(OpenOffer offer) {
        if (offer.starts() == 0) {
            return;
        }
        Candidate candidate = offer.candidate();
        List<RequestClass> joined = new ArrayList<>(candidate.requests().size());
        ClassKey lastEligible = null;
        for (int request = 0; request < candidate.requests().size(); request++) {
            boolean deferred = Collections.binarySearch(offer.deferred(), request) >= 0;
            ClassKey key = grouping.keyOf(candidate, request, deferred, lastEligible);
            joined.add(classes.join(key, grouping.sorting().turnOf(candidate, request)));
            lastEligible = deferred ? lastEligible : key;
        }
        deferrals.add(offer);
        memberships.put(candidate.job(), joined);
    }

    private static boolean waitAlike(OpenOffer one, OpenOffer other) {
        return one.starts() > 0
                && other.starts() > 0
                && one.deferred().equals(other.deferred())
                && Grouping.neverTellsApart(one.candidate(), other.candidate());
    }

    private void joinClassesOf(OpenOffer member, OpenOffer offer) {
        List<RequestClass> shared = classesOf(member.candidate().job());
        for (int request = 0; request < shared.size(); request++) {
            classes.join(shared.get(request), grouping.sorting().turnOf(offer.candidate(), request));
        }
        deferrals.add(offer);
        memberships.put(offer.candidate().job(), shared);
    }

    private void leave(OpenOffer offer) {
        deferrals.remove(offer);
        Candidate candidate = offer.candidate();
        List<RequestClass> joined = classesOf(candidate.job());
        for (int request = 0; request < joined.size(); request++) {
            classes.leave(joined.get(request), grouping.sorting().turnOf(candidate, request));
        }
        memberships.remove(candidate.job());
    }
}
