package org.millrace.projections.job;

import org.millrace.schemas.job.Job;

/** A job, array or subjob in a listing, with the entry that it came from. */
record ListedJob(JobEntry entry, Job job) {
    static ListedJob of(JobEntry entry) {
        return new ListedJob(entry, entry.job());
    }

    ListedJob subjob(int index) {
        return new ListedJob(entry, entry.subjobs().get(entry.job(), index));
    }

    char state() {
        boolean expired = job.id().isSubjob() && job.progress().end() != null && !entry.isFinished();
        return expired ? 'X' : job.phase().letter();
    }
}
