package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.commands.admission.AdmissionRig.pairs;

import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.millrace.commands.admission.AdmissionRig;
import org.millrace.commands.admission.ShardRig;
import org.millrace.commands.job.shown.JobComments;
import org.millrace.commands.job.shown.RunListing;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.admission.AdmissionRow;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.scheduler.Allocation;

/** The words that job tests are written in. Each action returns when all that it caused is over. */
abstract class JobScenario {
    static final Identity ROOT = new Identity("root", "head", List.of("root"));
    static final Identity OPERATOR = new Identity("olga", "head", List.of("staff"));
    static final Identity ALICE = new Identity("alice", "head", List.of("staff"));
    static final Identity BOB = new Identity("bob", "head", List.of("staff"));

    Shards shards;

    JobScenario() {
        begin();
    }

    final void begin() {
        shards = new Shards();
        shards.post(ROOT, Address.ADMISSION, new AdmissionCommand.Initialize("head"));
        qmgr(Verb.SET, ObjectKind.SERVER, "", "operators=olga@head");
    }

    /** Whatever a test did, the ledger, admission and the events must agree with the shards afterwards. */
    @AfterEach
    final void assertThatAllAgree() {
        pass(Duration.ofSeconds(1));
        shards.assertThatEventsGiveTheSameRows();
        List<Job> jobs = shards.allJobs();
        Map<Long, Integer> offered = new TreeMap<>();
        shards.ledger.offers.forEach((number, offer) -> offered.put(number, offer.starts()));
        assertThat(offered)
                .as("offers")
                .isEqualTo(jobs.stream()
                        .filter(job -> job.startable() > 0)
                        .collect(Collectors.toMap(job -> job.id().number(), Job::startable)));
        assertThat(running())
                .extracting(job -> job.run().orElseThrow().allocation().id())
                .containsExactlyInAnyOrderElementsOf(shards.ledger.allocated);

        Map<Tally.Holder, Tally> held = new HashMap<>();
        ResourceCatalog catalog = config().resources();
        jobs.stream()
                .map(job -> Tally.of(job.owner(), job.spec(), job.unfinished(), job.queued(), catalog))
                .forEach(tally -> held.merge(tally.holder(), tally, Tally::plus));
        assertThat(counted()).containsExactlyInAnyOrderElementsOf(held.values());
    }

    final List<Tally> counted() {
        return shards.admission.rows().values().stream()
                .filter(AdmissionRow.Counted.class::isInstance)
                .map(row -> ((AdmissionRow.Counted) row).tally())
                .toList();
    }

    /** The jobs and subjobs that have a run. */
    final List<Job> running() {
        return shards.allJobs().stream()
                .flatMap(job -> job.id().array()
                        ? shards.state(job.id().number()).subjobs().expanded(job, -1, Integer.MAX_VALUE).stream()
                        : Stream.of(job))
                .filter(job -> job.run().isPresent())
                .toList();
    }

    final Config config() {
        return shards.admission.state().config();
    }

    final void qmgr(Verb verb, ObjectKind kind, String name, String... settings) {
        ask(ROOT, new AdmissionCommand.Manage(verb, kind, name, AdmissionRig.settings(settings)));
    }

    final String ask(Identity caller, UserCommand command) {
        String request = shards.post(caller, command.address(), command);
        shards.settle();
        return shards.answer(request).orElseThrow().orThrow();
    }

    final PbsException refused(PbsError error, Identity caller, UserCommand command) {
        return ShardRig.refused(error, () -> ask(caller, command));
    }

    /** @param options attributes, and resources written {@code -l NAME=VALUE} */
    static AdmissionCommand.Submit submission(Identity owner, String... options) {
        String[] attributes = Arrays.stream(options)
                .filter(option -> !option.startsWith("-l "))
                .toArray(String[]::new);
        String[] resources = Arrays.stream(options)
                .filter(option -> option.startsWith("-l "))
                .map(option -> option.substring(3))
                .toArray(String[]::new);
        return new AdmissionCommand.Submit(
                pairs(attributes), List.of(pairs(resources)), "/tmp", owner.user() + "/script");
    }

    final JobId qsub(String... options) {
        String id = ask(ALICE, submission(ALICE, options));
        return new JobId(JobRef.parse(id, "head"::equals).number(), id.contains("["), null);
    }

    final JobId array(String indices, String... options) {
        return qsub(Stream.concat(Stream.of("array_indices_submitted=" + indices), Arrays.stream(options))
                .toArray(String[]::new));
    }

    /** Uses up job numbers, so that the next job belongs to another shard than the last. */
    final void nextShard() {
        JobId filler;
        do {
            filler = qsub();
            ask(ALICE, new JobCommand.Delete(ref(filler), false, true));
        } while (filler.number() % 8 != 7);
    }

    static JobRef ref(JobId job) {
        return JobRef.to(job);
    }

    static JobRef ref(JobId array, String subjobs) {
        return new JobRef(array.number(), subjobs);
    }

    static JobCommand.Delete delete(JobRef job) {
        return new JobCommand.Delete(job, false, false);
    }

    static JobCommand.Alter alter(JobId job, String... changes) {
        return new JobCommand.Alter(ref(job), pairs(changes));
    }

    final void tell(JobId job, JobCommand command) {
        shards.post(job.number(), command);
        shards.settle();
    }

    /** Proposes every start that is on offer for the job. */
    final JobId start(JobId job) {
        start(job, Integer.MAX_VALUE);
        return job;
    }

    final void start(JobId job, int most) {
        tell(job, shards.ledger.propose(job.number(), most));
    }

    final JobCommand.EndRun report(JobId job, RunEnd.Outcome outcome, int status, String note) {
        RunId run = new RunId(job, job(job).run().orElseThrow().version());
        return new JobCommand.EndRun("n1", new RunEnd(run, outcome, status, shards.now, Usage.NONE, true, note));
    }

    final void exit(JobId job, int status) {
        tell(job, report(job, RunEnd.Outcome.EXITED, status, ""));
    }

    final JobCommand.NodeFailed failure(JobId job, String vnode) {
        Allocation allocation = job(job).run().orElseThrow().allocation();
        return new JobCommand.NodeFailed(job.number(), allocation.partition(), allocation.id(), vnode);
    }

    final void pass(Duration time) {
        shards.settle();
        shards.now = shards.now.plus(time);
        shards.settle();
    }

    /** The job as it is, or as it finished. */
    final Job job(JobId id) {
        return shards.state(id.number())
                .find(id)
                .or(() -> Optional.ofNullable(shards.history.get(id)))
                .orElseThrow();
    }

    final Phase phase(JobId id) {
        return job(id).phase();
    }

    final Integer exitStatus(JobId id) {
        return job(id).end().orElseThrow().exitStatus();
    }

    final String comment(JobId id) {
        return JobComments.of(job(id), ZoneOffset.UTC, Allocation::execVnode).orElse("");
    }

    final ListedRun listed(JobId id) {
        return RunListing.of(job(id), config()).orElseThrow();
    }

    final List<String> eventsOf(JobId id) {
        return shards.events.stream()
                .filter(event ->
                        event instanceof JobEvent.OfJob ofJob && ofJob.job().equals(id))
                .map(event -> event.getClass().getSimpleName())
                .toList();
    }
}
