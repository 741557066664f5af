package org.millrace.commands.admission.job;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.IndexSet;
import org.millrace.model.request.Request;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.admission.AdmissionCommand.Review;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.job.JobSpec;

/**
 * A job that wants to enter a queue. It has no requests yet, since each queue has its own defaults.
 *
 * @param asked each resource list as the user gave it
 * @param jobs 1, or an array's unfinished subjobs
 * @param waitingJobs those that count against thresholds
 * @param counted what is already counted for it; empty for a new job
 */
record Applicant(
        Identity owner,
        long rank,
        SortedMap<String, String> attributes,
        List<SortedMap<String, String>> asked,
        long jobs,
        long waitingJobs,
        Optional<Tally> counted) {

    /** Leaves room to add one total to another. */
    private static final long LARGEST_TOTAL = Long.MAX_VALUE / 2;

    /** As in PBS, a new job needs room under a threshold even if it is held. */
    static Applicant submitted(
            Identity owner, long rank, SortedMap<String, String> attributes, List<SortedMap<String, String>> asked) {
        long jobs = subjobs(attributes).orElse(1);
        return new Applicant(owner, rank, attributes, asked, jobs, jobs, Optional.empty());
    }

    static Applicant existing(Review review, JobSpec spec, long rank) {
        Tally counted = review.counted();
        return new Applicant(
                review.owner(),
                rank,
                spec.attributes(),
                spec.requests().stream().map(Request::asked).toList(),
                counted.all().jobs(),
                counted.waiting().jobs(),
                Optional.of(counted));
    }

    /** The size of an array as it was submitted; empty for any other job. */
    static Optional<Integer> subjobs(Map<String, String> attributes) {
        return Optional.ofNullable(attributes.get("array_indices_submitted"))
                .map(indices -> IndexSet.parse(indices).size());
    }

    /** What it would count for, with this spec. */
    Tally tally(JobSpec spec, ResourceCatalog catalog) {
        if (jobs > 1) {
            Tally.of(owner, spec, 1, 0, catalog).all().amounts().forEach(this::requireCountable);
        }
        return Tally.of(owner, spec, jobs, waitingJobs, catalog);
    }

    private void requireCountable(String resource, long each) {
        if (Math.abs(each) > LARGEST_TOTAL / jobs) {
            throw PbsError.BAD_VALUE
                    .about("Resource_List." + resource)
                    .advising("the total of " + resource + " over all subjobs is too large");
        }
    }
}
