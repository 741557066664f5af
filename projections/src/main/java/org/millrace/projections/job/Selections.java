package org.millrace.projections.job;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.millrace.model.alternative.Alternatives;
import org.millrace.projections.query.Viewer;
import org.millrace.scheduler.policy.WaitComments;
import org.millrace.schemas.job.Job;

/** What a job shows of its alternatives. An ordinary job shows nothing. */
public final class Selections {
    private Selections() {}

    public static Optional<String> count(Job job) {
        int count = job.spec().requests().size();
        return count > 1 ? Optional.of(Integer.toString(count)) : Optional.empty();
    }

    /** The number of the one that it runs or ran with. A subjob keeps it even if its array is given a new list. */
    public static Optional<String> selected(Job job) {
        return job.run()
                .map(run -> run.allocation().request())
                .filter(index -> index > 0 || job.spec().requests().size() > 1)
                .map(index -> Integer.toString(index + 1));
    }

    static Optional<String> selectedSpec(Job job) {
        return selected(job).map(number -> Alternatives.selectOf(job.request()));
    }

    static Map<String, String> comments(Job job, JobFacts facts, Viewer viewer) {
        Map<String, String> comments = new LinkedHashMap<>();
        if (count(job).isPresent() && job.phase().isReady()) {
            facts.whyEachWaits()
                    .apply(job)
                    .forEach((number, reason) -> comments.put(number, WaitComments.of(reason, viewer::seesResource)));
        }
        return comments;
    }

    static Map<String, String> listed(Job job, Viewer viewer) {
        return count(job).isEmpty() ? Map.of() : Alternatives.listed(job.spec().requests(), viewer::seesResource);
    }
}
