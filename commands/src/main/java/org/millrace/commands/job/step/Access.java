package org.millrace.commands.job.step;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.access.Role;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobRow;

/** Finds the job that a request names, and refuses callers who may not touch it. */
public final class Access {
    private Access() {}

    /** Owners may act on their own jobs, and operators and managers on any. */
    public static boolean permits(Config config, Identity caller, Identity owner) {
        return config.isSameUser(caller, owner) || config.roleOf(caller).includes(Role.OPERATOR);
    }

    public static void require(Config config, Identity caller, Identity owner) {
        if (!permits(config, caller, owner)) {
            throw PbsError.UNAUTHORIZED.exception();
        }
    }

    /** The unfinished job that is named, or the array whose subjobs are. */
    public static Job jobOrArray(JobStep jobs, JobRef ref) {
        Job job = named(jobs, ref);
        require(jobs.config(), jobs.step().caller(), job.owner());
        return job;
    }

    private static Job named(JobStep jobs, JobRef ref) {
        Job job = jobs.state().find(ref.number()).orElseThrow(() -> missing(jobs, ref));
        IndexSet indices = indices(ref);
        if (indices != null && !(job.id().array() && jobs.state().subjobs().hasAny(job, indices))) {
            throw PbsError.UNKNOWN_JOB.exception();
        }
        return job;
    }

    /** For requests that apply to an array only as a whole. */
    public static Job whole(JobStep jobs, JobRef ref) {
        Job job = jobOrArray(jobs, ref);
        if (ref.subjobs() != null) {
            throw PbsError.INVALID_REQUEST.exception().advising("name the whole array, " + jobs.name(job.id()));
        }
        return job;
    }

    /** For requests that apply to one job or one subjob. */
    public static Job single(JobStep jobs, JobRef ref) {
        return single(jobs, ref, jobOrArray(jobs, ref));
    }

    /** For a part of a request whose caller another shard has checked. */
    public static Job singleForServer(JobStep jobs, JobRef ref) {
        return single(jobs, ref, named(jobs, ref));
    }

    private static Job single(JobStep jobs, JobRef ref, Job job) {
        if (!job.id().array()) {
            return job;
        }
        IndexSet indices = indices(ref);
        if (indices == null || indices.size() > 1) {
            throw PbsError.INVALID_REQUEST.exception().advising("name one subjob of " + jobs.name(job.id()));
        }
        return jobs.state()
                .find(job.id().subjob(indices.ranges().get(0).first()))
                .orElseThrow(PbsError.JOB_FINISHED::exception);
    }

    /** The subjobs that are named; null for a whole job. */
    public static @Nullable IndexSet indices(JobRef ref) {
        try {
            return ref.subjobs() == null ? null : IndexSet.parse(ref.subjobs());
        } catch (PbsException malformed) {
            throw PbsError.INVALID_REQUEST.exception().advising(malformed.advice());
        }
    }

    /** The finished job that is named, for as long as users can see it. */
    public static Optional<JobRow.Stub> inHistory(JobStep jobs, JobRef ref) {
        return jobs.state()
                .stub(ref.number())
                .filter(stub -> jobs.config().server().flag("job_history_enable"))
                .filter(stub -> ref.subjobs() == null || stub.id().array());
    }

    private static PbsException missing(JobStep jobs, JobRef ref) {
        return (inHistory(jobs, ref).isPresent() ? PbsError.JOB_FINISHED : PbsError.UNKNOWN_JOB).exception();
    }
}
