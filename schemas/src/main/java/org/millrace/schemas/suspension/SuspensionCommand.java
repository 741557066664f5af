package org.millrace.schemas.suspension;

import java.util.List;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;

/** Commands for a job shard that preempt, suspend and resume runs. */
public sealed interface SuspensionCommand extends Command {
    /** Preempts each job as its partition's {@code preempt_order} says. The answer has a line for each. */
    record PreemptJobs(List<JobRef> jobs) implements SuspensionCommand, UserCommand {
        @Override
        public Address address() {
            return Address.job(jobs.isEmpty() ? 0 : jobs.get(0).number());
        }
    }

    // From a scheduler

    /** The ledger hears of each victim again: that it is suspended, freed or not preempted. */
    record Preempt(String partition, List<Victim> victims) implements SuspensionCommand {}

    /** The ledger has set aside what the run released in the suspension with this number. */
    record Resume(long job, String partition, long allocation, int suspension) implements SuspensionCommand {}

    /** There is no room for an {@code admin-resume}. */
    record RefuseResume(long job, String partition, long allocation, String reason) implements SuspensionCommand {}

    // From agents

    /** All the run's processes have stopped, as the request with this number asked. */
    record ConfirmStop(String host, RunId run, int suspension, Usage usage) implements SuspensionCommand {}

    // From job shards

    /** One job of a {@link PreemptJobs}. */
    record PreemptListed(Ticket ticket, JobRef job) implements SuspensionCommand {}

    record ReportPart(Ticket ticket, Answer answer) implements SuspensionCommand {}

    /** @param anyReached some subjob so far was in a state for the signal */
    record ContinueSuspension(JobCommand.Sweep sweep, SuspendSignal signal, Ticket ticket, boolean anyReached)
            implements SuspensionCommand {}
}
