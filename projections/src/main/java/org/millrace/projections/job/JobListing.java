package org.millrace.projections.job;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobRef;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.projections.query.Columns;
import org.millrace.projections.query.Page;
import org.millrace.projections.query.Viewer;

/** Answers one query for jobs from one snapshot. Statuses are made as they are read. */
public final class JobListing {
    /** A page ends early after so many jobs and subjobs, whether or not they met the criteria. */
    private static final int MOST_EXAMINED = 200_000;

    private static final int LEAST_SHARED = 2_000;

    private final JobIndex jobs;
    private final Viewer viewer;
    private final boolean withHistory;
    private final boolean withSubjobs;
    private final Predicate<Identity> isVisible;
    private final Predicate<ListedJob> isWanted;
    private final Columns<ListedJob> columns;

    private JobListing(JobIndex jobs, Query query, Viewer viewer, JobFacts facts) {
        this.jobs = jobs;
        this.viewer = viewer;
        withHistory = query.options().contains(Query.Option.HISTORY);
        withSubjobs = query.options().contains(Query.Option.SUBJOBS);
        isVisible = viewer.seesJobsOf();
        JobValues values = new JobValues(facts, viewer);
        Predicate<ListedJob> meetsCriteria = JobCriteria.of(query.criteria(), viewer, values);
        isWanted = listed -> isVisible.test(listed.job().owner()) && meetsCriteria.test(listed);
        columns = new Columns<>(query, viewer, values);
    }

    public static Listing of(JobIndex jobs, Query query, Viewer viewer, JobFacts facts) {
        JobListing listing = new JobListing(jobs, query, viewer, facts);
        return query.names().isEmpty() ? listing.ofAll() : listing.ofNamed(query.names());
    }

    /** A stretch of all jobs, by number. Only the jobs from the start of the page to its end are looked at. */
    public static Page page(JobIndex jobs, Query query, Page.Wanted wanted, Viewer viewer, JobFacts facts) {
        return new JobListing(jobs, query, viewer, facts).page(wanted);
    }

    private Page page(Page.Wanted wanted) {
        requireHistoryIfWanted();
        Iterator<ListedJob> candidates = candidatesOf(wanted);
        List<Status> items = new ArrayList<>();
        int examined = 0;
        while (candidates.hasNext()) {
            // Each stretch is as long as all before it, so a page that fills soon costs little.
            int length = Math.min(Math.max(wanted.limit(), examined), MOST_EXAMINED - examined);
            List<ListedJob> stretch = Walk.next(candidates, length);
            ListedJob last = stretch.get(stretch.size() - 1);
            examined += stretch.size();
            for (ListedJob listed : wantedOf(stretch)) {
                items.add(status(listed));
                if (items.size() == wanted.limit()) {
                    return pageEndingAt(
                            listed, items, !listed.job().id().equals(last.job().id()) || candidates.hasNext());
                }
            }
            if (examined == MOST_EXAMINED) {
                return pageEndingAt(last, items, candidates.hasNext());
            }
        }
        return new Page(items, null);
    }

    /** A long search mostly waits for memory, which several processors can do at once. */
    private List<ListedJob> wantedOf(List<ListedJob> stretch) {
        return (stretch.size() < LEAST_SHARED ? stretch.stream() : stretch.parallelStream())
                .filter(isWanted)
                .toList();
    }

    private static Page pageEndingAt(ListedJob last, List<Status> items, boolean moreFollow) {
        return new Page(items, moreFollow ? JobPlace.of(last.job().id()).toString() : null);
    }

    private Iterator<ListedJob> candidatesOf(Page.Wanted wanted) {
        if (wanted.after() == null) {
            return Walk.through(
                    jobs.from(wanted.reversed() ? Long.MAX_VALUE : 0, withHistory, wanted.reversed()), this::expanded);
        }
        JobPlace after = JobPlace.parse(wanted.after());
        return Walk.through(
                jobs.from(after.number(), withHistory, wanted.reversed()),
                entry -> entry.job().id().number() == after.number()
                        ? subjobsAfter(entry, after.index())
                        : expanded(entry));
    }

    private Iterator<ListedJob> subjobsAfter(JobEntry array, int index) {
        return withSubjobs && isVisible.test(array.job().owner())
                ? Walk.stream(array.subjobs().submitted().after(index))
                        .map(ListedJob.of(array)::subjob)
                        .iterator()
                : Collections.emptyIterator();
    }

    private void requireHistoryIfWanted() {
        if (withHistory && !keepsHistory()) {
            throw PbsError.HISTORY_OFF.exception();
        }
    }

    private Listing ofAll() {
        requireHistoryIfWanted();
        return new Listing(() -> statuses(Walk.through(jobs.inOrder(withHistory), this::expanded)), List.of());
    }

    private Listing ofNamed(List<String> names) {
        List<Iterable<ListedJob>> found = new ArrayList<>();
        List<Listing.Missing> missing = new ArrayList<>();
        Set<JobRef> seen = new HashSet<>();
        for (String name : names) {
            try {
                JobRef job = JobRef.parse(name, viewer.config()::isThisServer);
                Iterable<ListedJob> named = named(job);
                if (seen.add(job)) {
                    found.add(named);
                }
            } catch (PbsException refusal) {
                missing.add(new Listing.Missing(name, refusal.error()));
            }
        }
        return new Listing(() -> statuses(Walk.through(found.iterator(), Iterable::iterator)), missing);
    }

    private Iterable<ListedJob> named(JobRef job) {
        JobEntry entry = jobs.entry(job.number()).orElseThrow(PbsError.UNKNOWN_JOB::exception);
        if (!isVisible.test(entry.job().owner())) {
            throw PbsError.UNAUTHORIZED.exception();
        }
        String indices = job.subjobs();
        Iterable<ListedJob> named = indices == null ? () -> expanded(entry) : subjobs(entry, IndexSet.parse(indices));
        if (entry.isFinished() && !withHistory) {
            throw (keepsHistory() ? PbsError.JOB_FINISHED : PbsError.UNKNOWN_JOB).exception();
        }
        return named;
    }

    /** Even without it, a job can be named for a moment after its end, so that whoever waited learns the result. */
    private boolean keepsHistory() {
        return viewer.config().server().flag("job_history_enable");
    }

    private static Iterable<ListedJob> subjobs(JobEntry array, IndexSet wanted) {
        SubjobIndex subjobs = array.subjobs();
        IndexRanges among = IndexRanges.of(wanted);
        // A range may be typed far wider than any array, so the smaller of the two sets is walked.
        int total = array.job().subjobs() == null ? 0 : array.job().subjobs().total();
        IndexRanges walked = wanted.size() <= total ? among : subjobs.submitted();
        Iterable<ListedJob> named = () -> Walk.stream(walked.iterator())
                .filter(index -> among.contains(index) && subjobs.contains(index))
                .map(ListedJob.of(array)::subjob)
                .iterator();
        if (!named.iterator().hasNext()) {
            throw PbsError.UNKNOWN_JOB.exception();
        }
        return named;
    }

    private Iterator<ListedJob> expanded(JobEntry entry) {
        ListedJob whole = ListedJob.of(entry);
        Iterator<ListedJob> itself = Collections.singleton(whole).iterator();
        if (!withSubjobs
                || !entry.job().id().array()
                || !isVisible.test(entry.job().owner())) {
            return itself;
        }
        Iterator<ListedJob> subjobs = Walk.stream(entry.subjobs().submitted().iterator())
                .map(whole::subjob)
                .iterator();
        return Walk.through(List.of(itself, subjobs).iterator(), Function.identity());
    }

    private Iterator<Status> statuses(Iterator<ListedJob> candidates) {
        return Walk.stream(candidates).filter(isWanted).map(this::status).iterator();
    }

    private Status status(ListedJob listed) {
        return new Status(listed.job().id().at(viewer.config().serverName()), columns.of(listed));
    }
}
