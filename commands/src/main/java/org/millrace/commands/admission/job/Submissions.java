package org.millrace.commands.admission.job;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import org.millrace.commands.admission.count.QueuedCounts;
import org.millrace.commands.hook.HookGate;
import org.millrace.model.access.Identity;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.alternative.Expansion;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.owner.Step;
import org.millrace.schemas.admission.AdmissionCommand.Submit;
import org.millrace.schemas.admission.AdmissionEvent.JobAdmitted;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobSpec;

/** Judges a new job, numbers it, and hands it to its shard, which answers as admission has promised. */
public final class Submissions {
    private static final int PAYLOAD_NAME_LENGTH = 1024;

    private final JobNumbers numbers;
    private final QueuedCounts counts;

    public Submissions(JobNumbers numbers, QueuedCounts counts) {
        this.numbers = numbers;
        this.counts = counts;
    }

    public void submit(Submit command, Step step) {
        Config config = step.config();
        Identity owner = step.caller();
        requireWelcome(owner, config);
        HookGate.requirePassed(HookEvent.QUEUEJOB, step);
        requireOwnPayload(command.payload(), owner);
        Rights rights = Rights.of(step);
        long number = numbers.nextNumber(config);
        SortedMap<String, String> attributes = new JobSettings(config, owner, rights, number, number)
                .submitted(command.attributes(), command.workDir());
        ConfigObject queue = Destinations.resolve(Objects.requireNonNullElse(attributes.remove("queue"), ""), config);
        attributes.put("submit_queue", queue.name());

        List<SortedMap<String, String>> asked = resourceLists(command.requests(), Map.of(), step);
        Applicant job = Applicant.submitted(owner, numbers.nextRank(), attributes, asked);
        JobSpec spec = new Router(config, counts).send(job, queue, Arrival.DIRECT);
        Alternatives.requireFirstEligible(spec.requests());
        SpecSize.require(spec);

        JobId id = attributes.containsKey("array_indices_submitted") ? JobId.ofArray(number) : JobId.of(number);
        long waiting = startsOutQueued(spec, step.now()) ? job.jobs() : 0;
        Tally tally = Tally.of(owner, spec, job.jobs(), waiting, config.resources());
        step.emit(new JobAdmitted(id, spec.rank(), tally));
        step.handOver(Address.job(number), new JobCommand.Create(id, owner, spec, command.payload(), tally));
        // Only the job shards can tell whether a dependency can be met.
        if (!spec.attributes().containsKey(Job.DEPEND)) {
            step.promise(Answer.of(id.at(config.serverName())));
        }
    }

    public static void requireWelcome(Identity owner, Config config) {
        if (!config.isInitialized()) {
            throw PbsError.UNAVAILABLE.exception().advising("the cluster is still starting");
        }
        config.requireAccess(owner);
        String account = config.account();
        if (!account.equals("root") && !account.equals(owner.user())) {
            throw PbsError.BAD_USER
                    .exception()
                    .advising("this cluster was started by " + account + ", so it runs only that user's jobs;"
                            + " one started by root runs everyone's");
        }
        if (owner.user().equals("root") && !config.isTrustedRoot(owner)) {
            throw PbsError.BAD_USER
                    .exception()
                    .advising("a job of " + owner + " would be root on other hosts; submit it as another user,"
                            + " or have a server's root add " + owner + " to acl_roots");
        }
    }

    /** Otherwise a job could run, and so reveal, another user's script and environment. */
    private static void requireOwnPayload(String payload, Identity owner) {
        if (!payload.startsWith(owner.user() + "/") || payload.length() > PAYLOAD_NAME_LENGTH) {
            throw PbsError.UNAUTHORIZED
                    .exception()
                    .advising("the payload's name must start with " + owner.user() + "/ and have at most "
                            + PAYLOAD_NAME_LENGTH + " characters");
        }
    }

    /** The alternatives that these groups come to, if the caller may ask for all that is in them. */
    public static List<SortedMap<String, String>> resourceLists(
            List<SortedMap<String, String>> groups, Map<String, String> common, Step step) {
        Rights rights = Rights.of(step);
        rights.requireNoEmptyGroup(groups);
        List<SortedMap<String, String>> lists = Expansion.of(step.config()).expand(groups, common);
        Alternatives.checkEach(
                lists.size(),
                index -> ResourceRules.requireMayAsk(
                        lists.get(index), rights.in(index), step.config().resources()));
        return lists;
    }

    /** Errs towards yes, which keeps thresholds exact. The job's shard corrects the count once it knows better. */
    private static boolean startsOutQueued(JobSpec spec, Instant now) {
        boolean held = !spec.attribute("Hold_Types").orElse("n").equals("n");
        boolean early = spec.attribute("Execution_Time").map(Long::parseLong).orElse(0L) > now.getEpochSecond();
        return !held && !early;
    }
}
