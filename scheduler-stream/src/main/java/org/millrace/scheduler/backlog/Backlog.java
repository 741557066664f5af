package org.millrace.scheduler.backlog;

import java.time.Instant;
import java.util.ArrayList;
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
    /** @param classes one for each request, or none if it has no starts left */
    private record Entry(OpenOffer offer, List<RequestClass> classes) {}

    private final Table<OpenOffer> offerRows;
    private final Table<CurrentGrouping> groupingRow;
    private final RequestClasses classes;
    private final Map<JobId, Entry> entries;
    private final Deferrals deferrals = new Deferrals();
    private Grouping grouping;

    public Backlog(Store store) {
        offerRows = new Table<>(store, "offer", OpenOffer.class);
        groupingRow = new Table<>(store, "grouping", CurrentGrouping.class);
        classes = new RequestClasses(store);
        grouping = groupingRow.get(Key.ALL).map(CurrentGrouping::grouping).orElse(Grouping.COARSEST);
        List<OpenOffer> stored = offerRows.all();
        entries = new HashMap<>(2 * stored.size());
        BulkJoin bulk = new BulkJoin(classes, grouping);
        for (OpenOffer offer : stored) {
            List<RequestClass> joined = List.of();
            if (offer.starts() > 0) {
                joined = bulk.add(offer);
                deferrals.add(offer);
            }
            entries.put(offer.candidate().job(), new Entry(offer, joined));
        }
        bulk.finish();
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
        return Optional.ofNullable(entries.get(job)).map(Entry::offer);
    }

    public Candidate candidate(Turn turn) {
        return offer(turn.job()).orElseThrow().candidate();
    }

    /** The class of each of the job's requests, or none if it has no starts left. */
    public List<RequestClass> classesOf(JobId job) {
        Entry entry = entries.get(job);
        return entry == null ? List.of() : entry.classes();
    }

    /** The offer that an allocation came from, unless that has been withdrawn or replaced. */
    public Optional<OpenOffer> sourceOf(Holding holding) {
        return offer(holding.job()).filter(offer -> !holding.forced() && holding.id() >= offer.firstAllocation());
    }

    public void add(Candidate candidate, int starts, long nextAllocation, Instant at) {
        OpenOffer open = offer(candidate.job()).orElse(null);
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
        entries.put(job, join(offer));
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
        if (was.starts() > 0 && offer.starts() == 0) {
            leave(offer);
        }
        if (offer.starts() == 0 && offer.awaitingGrant() == 0) {
            entries.remove(job);
            offerRows.remove(Key.of(job.number()));
        } else {
            boolean staysInItsClasses = was.starts() > 0 && offer.starts() > 0;
            entries.put(job, staysInItsClasses ? new Entry(offer, classesOf(job)) : join(offer));
            offerRows.put(Key.of(job.number()), offer);
        }
    }

    public void regroup(Grouping latest) {
        entries.values().forEach(entry -> leave(entry.offer()));
        grouping = latest;
        groupingRow.put(Key.ALL, new CurrentGrouping(latest));
        entries.replaceAll((job, entry) -> join(entry.offer()));
    }

    private Entry join(OpenOffer offer) {
        if (offer.starts() == 0) {
            return new Entry(offer, List.of());
        }
        Candidate candidate = offer.candidate();
        List<RequestClass> joined = new ArrayList<>(candidate.requests().size());
        for (ClassKey key : grouping.keysOf(candidate, offer.deferred())) {
            joined.add(classes.join(key, grouping.sorting().turnOf(candidate, joined.size())));
        }
        deferrals.add(offer);
        return new Entry(offer, joined);
    }

    private void leave(OpenOffer offer) {
        deferrals.remove(offer);
        Candidate candidate = offer.candidate();
        List<RequestClass> joined = classesOf(candidate.job());
        for (int request = 0; request < joined.size(); request++) {
            classes.leave(joined.get(request), grouping.sorting().turnOf(candidate, request));
        }
    }
}
