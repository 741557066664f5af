package org.millrace.schemas.admission;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Event;

/** What admission has decided. Changes to the configuration are common events, which every owner writes. */
public sealed interface AdmissionEvent extends Event {

    /** The job has its number and rank, and counts against queued limits. */
    record JobAdmitted(JobId job, long rank, Tally tally) implements AdmissionEvent {}

    /**
     * A change to the job, or its move, was approved.
     *
     * @param newRank set if it goes to the end of the order of jobs
     */
    record RevisionApproved(JobId job, @Nullable Long newRank, List<Tally> differences) implements AdmissionEvent {}

    record Recounted(List<Tally> differences) implements AdmissionEvent {}

    /** Jobs seem to stand in the way of a change, but their shards may not yet have said that they are gone. */
    record ChangePostponed(AdmissionRow.PostponedChange change) implements AdmissionEvent {}

    /** The postponed change that was due first has been made or refused. */
    record PostponedChangeSettled() implements AdmissionEvent {}

    record TerminationRequested(boolean killJobs) implements AdmissionEvent {}
}
