package org.millrace.schemas.job;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.job.JobId;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.scheduler.Allocation;

/** What a job shard stores. */
public sealed interface JobRow extends Row
        permits Job,
                JobRow.Subjob,
                JobRow.TakenSubjobs,
                JobRow.PendingStart,
                JobRow.Stub,
                JobRow.Linked,
                JobRow.RunOneGroup,
                JobRow.Pointer,
                JobRow.Due,
                JobRow.Unreported {

    /** A subjob that has started at least once and has not finished. All else about it is its array's. */
    record Subjob(JobId id, Progress progress, Instant modifiedAt) implements JobRow {}

    /** One page of a bitmap of the subjobs that started out of turn or were deleted while waiting. */
    @SuppressWarnings("ArrayRecordComponent") // The codec stores a byte array as it is.
    record TakenSubjobs(int page, byte[] bits) implements JobRow {
        @Override
        public boolean equals(Object other) {
            return other instanceof TakenSubjobs that && page == that.page && Arrays.equals(bits, that.bits);
        }

        @Override
        public int hashCode() {
            return 31 * page + Arrays.hashCode(bits);
        }
    }

    /**
     * A proposed start, of one allocation, that waits for {@code runjob} hooks.
     *
     * @param asker the {@code qrun} that waits for the outcome
     */
    record PendingStart(
            JobId job,
            long version,
            Allocation allocation,
            boolean forced,
            @Nullable Origin asker) implements JobRow {
        public JobCommand.Start start(@Nullable Clearance clearance) {
            return new JobCommand.Start(job, version, List.of(allocation), forced, clearance);
        }
    }

    /** What is left of a finished job or array. */
    record Stub(
            JobId id,
            Identity owner,
            Instant endedAt,
            @Nullable Integer exitStatus,
            String payload,
            Fate fate) implements JobRow {}

    /** One side of a dependency. */
    record Linked(JobId job, Link link) implements JobRow {}

    /**
     * Jobs of which only one may run. The shard of job {@code number} decides which.
     *
     * @param turn the member that may run, while the others stand by
     */
    record RunOneGroup(
            long number, List<JobId> members, @Nullable JobId turn) implements JobRow {}

    /** An entry of an index. */
    record Pointer(JobId job) implements JobRow {}

    /** An entry of an index by time. */
    record Due(Instant at, long job) implements JobRow {}

    /** A change in what is queued that admission has not been told of. */
    record Unreported(Tally difference, Instant since) implements JobRow {}
}
