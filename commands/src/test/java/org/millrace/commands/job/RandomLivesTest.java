package org.millrace.commands.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.millrace.commands.admission.AdmissionRig;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.codec.RecordCodec;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.RowRecord;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.job.Link;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.mail.MailEvent;
import org.millrace.schemas.run.RunEnd.Outcome;

/** Users, a scheduler and agents act at random while messages between shards are still on their way. */
class RandomLivesTest extends JobScenario {
    private static final List<String> TYPES =
            List.of("after", "afterok", "afternotok", "afterany", "before", "beforeok", "runone", "runone");

    private final List<String> requests = new ArrayList<>();
    private Random random;
    private int submitted;

    @Property(seed = "7", tries = 50)
    void everythingAgreesAndNothingIsLeftBehind(@ForAll long seed) {
        live(seed);
        pass(Duration.ofMinutes(1));
        assertThatAllAgree();
        assertThat(requests).allMatch(request -> shards.answer(request).isPresent());
        assertThatNoRunIsRepeated();
        assertThatRivalsNeverRunTogether();
        assertThatNoLinkHasOneSide();

        shards.allJobs().forEach(job -> request(ROOT, new JobCommand.Delete(ref(job.id()), true, false)));
        assertThatAllAgree();
        pass(Duration.ofDays(30));
        assertThat(shards.jobRows()).isEmpty();
    }

    @Property(seed = "8", tries = 5)
    void everyEventAndRowSurvivesEncoding(@ForAll long seed) {
        live(seed);
        assertThatEncodingKeeps(
                new RecordCodec<>(
                        EventRecord.class,
                        "Events",
                        Map.of(Event.class, List.of(JobEvent.class, MailEvent.class, CommonEvent.class))),
                shards.logs.values().stream().flatMap(List::stream).toList());
        assertThatEncodingKeeps(
                new RecordCodec<>(RowRecord.class, "Rows", Map.of(Row.class, List.of(JobRow.class))),
                shards.jobRows().stream().map(RowRecord::new).toList());
    }

    private static <T> void assertThatEncodingKeeps(RecordCodec<T> codec, List<T> values) {
        Function<ByteBuffer, T> reader = codec.readerOf(codec.schema());
        for (T value : values) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            codec.write(value, bytes);
            assertThat(reader.apply(ByteBuffer.wrap(bytes.toByteArray()))).isEqualTo(value);
        }
    }

    private void live(long seed) {
        begin();
        random = new Random(seed);
        requests.clear();
        submitted = 0;
        qmgr(Verb.CREATE, ObjectKind.QUEUE, "router", "queue_type=r", "route_destinations=workq", "enabled=t");
        if (random.nextBoolean()) {
            qmgr(Verb.SET, ObjectKind.SERVER, "", "max_queued=[o:PBS_ALL=1000]");
        }
        List<Runnable> actions = List.of(
                this::submit,
                this::userActs,
                this::userActs,
                this::schedule,
                this::schedule,
                this::agentReports,
                this::environmentActs);
        for (int i = 0; i < 250; i++) {
            pick(actions).run();
            for (int deliveries = random.nextInt(8); deliveries > 0; deliveries--) {
                shards.deliver(random.nextInt(100));
            }
        }
    }

    private void submit() {
        List<String> options = new ArrayList<>();
        maybe(options, "array_indices_submitted=1-9");
        if (!options.isEmpty()) {
            maybe(options, "max_run_subjobs=2");
        }
        maybe(options, "Rerunable=False");
        maybe(options, "queue=router");
        options.add(
                pick(List.of("Hold_Types=u", "Priority=1", "Priority=2", "depend=on:1", dependency(), dependency())));
        request(ALICE, submission(ALICE, options.toArray(String[]::new)));
        submitted++;
    }

    private void userActs() {
        JobId job = someJob();
        JobRef some = random.nextInt(3) == 0 ? ref(job, pick(List.of("1", "3", "2-8:2", "5-9"))) : ref(job);
        boolean force = random.nextInt(4) == 0;
        request(
                ROOT,
                pick(List.of(
                        new JobCommand.Delete(some, force, random.nextInt(6) == 0),
                        new JobCommand.Hold(some, "u"),
                        new JobCommand.Release(some, pick(List.of("u", "u", "uos"))),
                        new JobCommand.Rerun(some, force),
                        new JobCommand.RunNow(some, force ? "(n1:ncpus=1)" : null),
                        new JobCommand.Signal(some, "HUP"),
                        new JobCommand.Order(ref(job), ref(someJob())),
                        new JobCommand.Move(some, pick(List.of("workq", "router"))),
                        alter(job, dependency()),
                        alter(
                                job,
                                pick(List.of(
                                        "Resource_List.ncpus=2",
                                        "project=other",
                                        "max_run_subjobs=1",
                                        "Execution_Time=" + (shards.now.getEpochSecond() + 5)))))));
    }

    private void schedule() {
        if (!shards.ledger.offers.isEmpty()) {
            long job = pick(List.copyOf(shards.ledger.offers.keySet()));
            shards.post(job, shards.ledger.propose(job, 1 + random.nextInt(4)));
        }
    }

    private void agentReports() {
        if (!running().isEmpty()) {
            JobId job = pick(running()).id();
            Outcome outcome = pick(List.of(Outcome.EXITED, Outcome.EXITED, Outcome.NOT_STARTED, Outcome.LOST));
            shards.post(
                    job.number(),
                    random.nextInt(8) == 0 ? failure(job, "n1") : report(job, outcome, random.nextInt(2), ""));
        }
    }

    private void environmentActs() {
        shards.now = shards.now.plusMillis(random.nextInt(1000));
        pick(List.copyOf(shards.jobShards.values())).restart();
        if (random.nextInt(4) == 0) {
            request(
                    ROOT,
                    new AdmissionCommand.Manage(
                            Verb.SET,
                            ObjectKind.QUEUE,
                            "router",
                            AdmissionRig.settings("started=" + random.nextBoolean())));
        }
    }

    private void assertThatNoRunIsRepeated() {
        Map<JobId, Integer> lastRun = new HashMap<>();
        Set<JobId> running = new HashSet<>();
        for (JobEvent event : shards.events) {
            if (event instanceof JobEvent.Started started) {
                assertThat(running.add(started.job()))
                        .as("%s was neither running nor finished", started.job())
                        .isTrue();
                assertThat(started.runVersion()).isEqualTo(lastRun.merge(started.job(), 1, Integer::sum));
            } else if (event instanceof JobEvent.Requeued requeued) {
                running.remove(requeued.job());
            }
        }
        assertThat(lastRun).as("the jobs that ran").isNotEmpty();
    }

    /** Among the runs that begin after their jobs have joined a group. One that ends a job keeps the turn for good. */
    private void assertThatRivalsNeverRunTogether() {
        Map<JobId, Long> groups = new HashMap<>();
        Map<Long, JobId> turns = new HashMap<>();
        Set<JobId> begunArrays = new HashSet<>();
        for (JobEvent event : shards.events) {
            if (event instanceof JobEvent.JoinedRunOne joined && !begunArrays.contains(joined.job())) {
                groups.put(joined.job(), joined.group());
            } else if (event instanceof JobEvent.ArrayBegan began) {
                begunArrays.add(began.job());
            } else if (event instanceof JobEvent.Started started
                    && groups.containsKey(started.job().parent())) {
                JobId member = started.job().parent();
                assertThat(turns.put(groups.get(member), member)).isIn(null, member);
            } else if (event instanceof JobEvent.Requeued requeued) {
                turns.values().remove(requeued.job());
            }
        }
    }

    /** A link that only the waiting job knows of would hold it for ever. */
    private void assertThatNoLinkHasOneSide() {
        for (Job job : shards.allJobs()) {
            List<Link> waits = shards.state(job.id().number()).links().of(job.id(), 100).stream()
                    .filter(link -> link.type().isAfter())
                    .toList();
            assertThat(job.waits().awaited()).isEqualTo(waits.size());
            if (job.phase() == Phase.DEPENDENT) {
                assertThat(waits)
                        .allMatch(link -> shards.state(link.other().number())
                                .links()
                                .has(link.other(), new Link(link.type().mirror(), job.id())));
            }
            if (job.waits().standingBy()) {
                Long group = job.waits().runOneGroup();
                JobId turn =
                        shards.state(group).runOneGroup(group).orElseThrow().turn();
                assertThat(job(turn).hasTurn())
                        .as("%s stands by for a job that runs", job.id())
                        .isTrue();
            }
        }
    }

    private void request(Identity caller, UserCommand command) {
        requests.add(shards.post(caller, command.address(), command));
    }

    private String dependency() {
        return "depend=" + pick(TYPES) + ":" + someJob() + (random.nextInt(4) == 0 ? ":" + someJob() : "");
    }

    private JobId someJob() {
        return JobId.of(Math.max(0, submitted - 1 - random.nextInt(12)));
    }

    private void maybe(List<String> options, String option) {
        if (random.nextInt(4) == 0) {
            options.add(option);
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
