package org.millrace.commands.job.queue;

import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.commands.job.depend.Declarations;
import org.millrace.commands.job.run.ProvisioningRuns;
import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.access.Role;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;

/** {@code qhold} and {@code qrls}. A hold on a running job takes effect if the job is requeued, and on one that is being provisioned at once. */
public final class Holds {
    private Holds() {}

    public static void hold(JobStep jobs, JobCommand.Hold command) {
        Job job = Access.whole(jobs, command.job());
        String added = permitted(jobs, command.types(), type -> !job.holds().contains(type));
        if (!added.isEmpty()) {
            ProvisioningRuns.stop(jobs, job, "");
            jobs.emit(new JobEvent.Held(job.id(), added, ""));
        }
    }

    /** Waiting for other jobs shows as a system hold, so releasing that stops the waiting too. */
    public static void release(JobStep jobs, JobCommand.Release command) {
        Job job = Access.whole(jobs, command.job());
        String removed = permitted(jobs, command.types(), job.holdTypes()::contains);
        if (removed.contains("s") && job.waits().standingBy()) {
            throw PbsError.BAD_STATE.exception().advising("another job of its runone group is running");
        }
        if (!removed.isEmpty()) {
            jobs.emit(new JobEvent.Released(job.id(), removed));
        }
        if (removed.contains("s")) {
            Declarations.waive(jobs, job);
        }
    }

    /** Those of the types that make a difference, once the caller is found to have the right to all. */
    private static String permitted(JobStep jobs, String types, Predicate<String> matters) {
        if (!types.matches("n|[uos]+")) {
            throw PbsError.BAD_VALUE
                    .about(Job.HOLD_TYPES)
                    .advising("write any of the letters u, o and s, or n for none");
        }
        if (types.contains("s")) {
            jobs.step().require(Role.MANAGER);
        }
        if (types.contains("o")) {
            jobs.step().require(Role.OPERATOR);
        }
        return Stream.of("u", "o", "s").filter(types::contains).filter(matters).collect(Collectors.joining());
    }
}
