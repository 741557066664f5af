package org.millrace.projections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.millrace.projections.MemoryCluster.ALICE;
import static org.millrace.projections.MemoryCluster.ROOT;
import static org.millrace.projections.MemoryCluster.START;
import static org.millrace.projections.MemoryCluster.ref;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.millrace.commands.job.state.JobState;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.owner.MemoryShard;
import org.millrace.projections.accounting.AccountingRecord;
import org.millrace.scheduler.SchedulerState;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEnd;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.run.ListedRun;

/** Random use of a cluster, after which the read model must agree with the owners and with any replay. */
class ReplayTest {
    private static final int STEPS = 60;
    private static final List<List<String>> SUBMISSIONS = List.of(
            List.of(),
            List.of("Hold_Types=u"),
            List.of("-l select=2:ncpus=2:mem=1gb", "-l place=scatter"),
            List.of("-l select=1:ncpus=1", "-l place=excl"),
            List.of("array_indices_submitted=1-8", "-l ncpus=2"),
            List.of("array_indices_submitted=1-9:2,12-14", "max_run_subjobs=2"));

    @Property(seed = "20260301", tries = 15)
    void anyInterleavingOfShardsGivesTheSameAnswers(@ForAll long seed) {
        Random random = new Random(seed);
        MemoryCluster cluster = new MemoryCluster();
        for (int step = 0; step < STEPS; step++) {
            act(cluster, random);
            assertAgreesWithOwners(cluster);
        }

        ReadModel replayed = new ReadModel(Layout.DEFAULT, cluster);
        List<AccountingRecord> accounting = new ArrayList<>();
        replayed.listen(new Listener() {
            @Override
            public void accounted(AccountingRecord record) {
                accounting.add(record);
            }
        });
        List<ShardId> turns = new ArrayList<>();
        Map<ShardId, Iterator<EventRecord>> unread = new HashMap<>();
        cluster.events.forEach((shard, events) -> {
            turns.addAll(Collections.nCopies(events.size(), shard));
            unread.put(shard, events.iterator());
        });
        Collections.shuffle(turns, random);
        turns.forEach(shard -> replayed.apply(shard, unread.get(shard).next()));

        for (ObjectKind kind : ObjectKind.values()) {
            Query all = Query.all(kind).with(Query.Option.HISTORY).with(Query.Option.SUBJOBS);
            assertThat(replayed.query(all, ROOT).orThrow()).isEqualTo(cluster.list(all, ROOT));
        }
        assertThat(replayed.runsOf("n1")).isEqualTo(cluster.model.runsOf("n1"));
        assertThat(byJob(accounting)).isEqualTo(byJob(cluster.accounting));
        cluster.shards.forEach((id, shard) -> assertThat(replayed.rows(id)).isEqualTo(shard.rows()));
    }

    @Test
    void anEventOutOfOrderChangesNothing() {
        MemoryCluster cluster = new MemoryCluster();
        String id = cluster.submit(ALICE);
        ShardId shard = Layout.DEFAULT.shardOf(Address.job(ref(id).number()));
        JobEnd end = JobEnd.unreported(JobEnd.Cause.LOST, null, START, "");
        EventRecord early = new EventRecord(999, START, null, new JobEvent.Finished(JobId.of(ref(id).number()), end));

        assertThatThrownBy(() -> cluster.model.apply(shard, early)).isInstanceOf(IllegalStateException.class);
        cluster.submit(ALICE);
        assertThat(cluster.job(id)).containsEntry("job_state", "R");
    }

    private static void act(MemoryCluster cluster, Random random) {
        List<String> jobs = cluster.names(Query.all(ObjectKind.JOB).with(Query.Option.SUBJOBS));
        List<ListedRun> runs =
                cluster.model.runsOf(random.nextBoolean() ? "n1" : "n2").runs();
        int choice = random.nextInt(10);
        if (choice < 2 || jobs.isEmpty()) {
            cluster.submit(ALICE, any(SUBMISSIONS, random).toArray(String[]::new));
        } else if (choice < 5 && !runs.isEmpty()) {
            cluster.end(any(runs, random).id().job().at("head"), random.nextInt(2));
        } else {
            JobRef job = ref(any(jobs, random));
            JobCommand.FromUser command = any(
                    List.of(
                            new JobCommand.Delete(job, random.nextBoolean(), random.nextInt(4) == 0),
                            new JobCommand.Delete(new JobRef(job.number(), "3-13:2"), false, false),
                            new JobCommand.Hold(job, "u"),
                            new JobCommand.Release(job, "u"),
                            new JobCommand.Rerun(job, random.nextBoolean()),
                            new JobCommand.RunNow(job, "(n2:ncpus=1)"),
                            new JobCommand.ReleaseNodes(job, List.of()),
                            new JobCommand.Order(job, ref(any(jobs, random)))),
                    random);
            try {
                cluster.ask(ROOT, command);
            } catch (PbsException refusal) {
                assertThat(refusal.error()).isNotEqualTo(PbsError.INTERNAL);
            }
        }
        cluster.pass(Duration.ofMillis(random.nextInt(2000)));
    }

    private static void assertAgreesWithOwners(MemoryCluster cluster) {
        SchedulerState scheduler = (SchedulerState) cluster.shards
                .get(ShardId.scheduler(Address.DEFAULT_PARTITION))
                .state()
                .own();
        for (String node : List.of("n1", "n2")) {
            assertThat(cluster.show(ObjectKind.NODE, node))
                    .containsEntry(
                            "resources_assigned.ncpus",
                            "" + scheduler.ledger().assigned(node).getOrDefault("ncpus", 0L));
        }
        for (MemoryShard<?> shard : cluster.shards.values()) {
            if (shard.state().own() instanceof JobState jobs) {
                jobs.all().stream()
                        .filter(job -> job.id().array())
                        .forEach(array -> assertRemaining(cluster, jobs, array));
            }
        }
        Query running = Query.all(ObjectKind.JOB).with(Query.Option.SUBJOBS).where(Criterion.is("job_state", "R"));
        assertThat(cluster.show(ObjectKind.SERVER, "head").get("state_count"))
                .contains("Running:" + cluster.names(running).size() + " ");
    }

    private static void assertRemaining(MemoryCluster cluster, JobState jobs, Job array) {
        String shown = cluster.job(array.id().at("head")).get("array_indices_remaining");
        int[] indices =
                shown.equals("-") ? new int[0] : IndexSet.parse(shown).stream().toArray();
        assertThat(indices).isEqualTo(jobs.subjobs().remaining(array).stream().toArray());
    }

    private static Map<String, List<AccountingRecord>> byJob(List<AccountingRecord> records) {
        return records.stream().collect(Collectors.groupingBy(AccountingRecord::id));
    }

    private static <T> T any(List<? extends T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
