package org.millrace.schemas.admission;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.job.JobSpec;

/** Commands for the owner of job numbers, configuration and queued limits. */
public sealed interface AdmissionCommand extends Command {
    /** What users may ask of admission. */
    sealed interface FromUser extends AdmissionCommand, UserCommand {
        @Override
        default Address address() {
            return Address.ADMISSION;
        }
    }

    /**
     * Sent by a server at every start, as the account that runs it. The first creates the server and {@code workq}.
     * The answer is the cluster's name.
     *
     * @param timeZone the server's, for time windows that name none; null leaves it as it is
     */
    record Initialize(String serverName, @Nullable String timeZone) implements AdmissionCommand {
        public Initialize(String serverName) {
            this(serverName, null);
        }
    }

    /** Creates, changes or deletes the server, a queue, a resource, a hook, a sched, a policy or a time window. */
    record Manage(Verb verb, ObjectKind kind, String name, List<Setting> settings) implements FromUser {}

    /** Makes these changes in order, as one: if any is refused, none is made. */
    record ManageAll(List<Manage> changes) implements FromUser {}

    /** Records that a manager wants the cluster stopped. The gateway stops the daemons once this is answered. */
    record Terminate(boolean killJobs) implements FromUser {}

    /**
     * A new job. Its shard answers with the id.
     *
     * @param attributes by PBS name, with the destination as {@code queue}
     * @param requests the alternatives, each a complete resource list, by resource name, as typed
     * @param workDir where the job was submitted, which relative paths start from
     * @param payload the name of its script and environment on the payload topic
     */
    record Submit(
            SortedMap<String, String> attributes,
            List<SortedMap<String, String>> requests,
            String workDir,
            String payload)
            implements FromUser {}

    /**
     * From a job's shard: judge a change to this job as a submission is judged. The reply is {@link JobCommand.Revise}.
     *
     * @param chosen the request that the job's run has, from 0; null if it has no run
     * @param counted what the shard has counted for the job against queued limits
     * @param changes by PBS name, with resources as {@code Resource_List.NAME}; an empty value unsets
     * @param requests as in {@link JobCommand.Alter}
     * @param destination the queue to move or route the job to
     */
    record Review(
            JobId job,
            long version,
            Identity owner,
            JobSpec spec,
            @Nullable Integer chosen,
            Tally counted,
            SortedMap<String, String> changes,
            List<SortedMap<String, String>> requests,
            @Nullable String destination)
            implements AdmissionCommand {

        /** If so, only some attributes may change. */
        public boolean started() {
            return chosen != null;
        }
    }

    /** From a job's shard: judge two moves, each to the other job's place. The reply is {@link JobCommand.TakePlace}. */
    record ReviewExchange(Review first, Review second) implements AdmissionCommand {}

    /** From a job shard: add these differences to what is counted as queued. */
    record Recount(List<Tally> differences) implements AdmissionCommand {}
}
