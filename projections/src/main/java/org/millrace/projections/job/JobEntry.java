package org.millrace.projections.job;

import java.util.Comparator;
import java.util.Optional;
import org.millrace.model.job.Dependencies;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.Link;
import org.pcollections.TreePSet;

/**
 * All that is known of one job or array, from its submission until it is purged.
 *
 * @param links its side of the dependencies that are still open
 */
public record JobEntry(Job job, TreePSet<Link> links, SubjobIndex subjobs) {
    private static final TreePSet<Link> NO_LINKS =
            TreePSet.empty(Comparator.comparing(Link::type).thenComparing(Link::other));

    static JobEntry of(Job job) {
        SubjobIndex subjobs = job.subjobs() == null
                ? SubjobIndex.NONE
                : SubjobIndex.of(
                        IndexSet.parse(job.spec().attribute(Job.INDICES).orElseThrow()));
        return new JobEntry(job, NO_LINKS, subjobs);
    }

    public boolean isFinished() {
        return job.progress().end() != null;
    }

    /** The job itself or one of its subjobs, finished or not. */
    public Optional<Job> find(JobId id) {
        Integer index = id.index();
        if (index == null) {
            return Optional.of(job);
        }
        return subjobs.contains(index) ? Optional.of(subjobs.get(job, index)) : Optional.empty();
    }

    Dependencies dependencies() {
        return new Dependencies(
                links.stream()
                        .map(link -> new Dependencies.Entry(
                                link.type(),
                                JobRef.to(link.other()),
                                link.other().array()))
                        .toList(),
                job.waits().expected());
    }

    JobEntry with(Job changed) {
        return new JobEntry(changed, links, subjobs);
    }

    JobEntry with(SubjobIndex changed) {
        return new JobEntry(job, links, changed);
    }

    JobEntry withLinks(TreePSet<Link> changed) {
        return new JobEntry(job, changed, subjobs);
    }
}
