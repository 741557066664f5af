package org.millrace.projections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.millrace.projections.MemoryCluster.ALICE;
import static org.millrace.projections.MemoryCluster.ROOT;
import static org.millrace.projections.MemoryCluster.START;
import static org.millrace.projections.MemoryCluster.ref;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.millrace.commands.job.state.JobState;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.IndexSet;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.owner.MemoryShard;
import org.millrace.projections.accounting.AccountingRecord;
import org.millrace.projections.series.LoadSeries;
import org.millrace.projections.series.Measure;
import org.millrace.projections.usage.UsageQuery;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.codec.WireFormat;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.RowRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEnd;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.registry.MemoryRegistry;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.snapshot.ShardPosition;
import org.millrace.schemas.snapshot.SnapshotItem;
import org.millrace.schemas.topic.Wire;

/** Random use of a cluster, after which the read model must agree with the owners and with any replay. */
class ReplayTest {
    private static final int STEPS = 60;
    private static final UsageQuery ALL_USAGE =
            new UsageQuery(Instant.EPOCH, Instant.MAX, List.of(UsageQuery.Dimension.USER), Map.of());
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

    @Property(seed = "20260302", tries = 8)
    void aModelThatGoesOnFromASnapshotGivesTheSameAnswers(@ForAll long seed) {
        Random random = new Random(seed);
        MemoryCluster cluster = new MemoryCluster();
        IntStream.range(0, random.nextInt(STEPS)).forEach(step -> act(cluster, random));
        ReadModel restored = throughASnapshot(cluster);
        assertSameAnswers(restored, cluster);

        Checkpoint taken = restored.checkpoint();
        int accountedBefore = cluster.accounting.size();
        List<AccountingRecord> accounting = new ArrayList<>();
        restored.listen(new Listener() {
            @Override
            public void accounted(AccountingRecord record) {
                accounting.add(record);
            }
        });
        IntStream.range(0, STEPS).forEach(step -> act(cluster, random));
        applyEvents(cluster, taken, cluster.now(), restored);

        assertSameAnswers(restored, cluster);
        assertThat(byJob(accounting))
                .isEqualTo(byJob(cluster.accounting.subList(accountedBefore, cluster.accounting.size())));
    }

    @Property(seed = "20260303", tries = 3)
    void thePastIsShownAsItWasThen(@ForAll long seed) {
        Random random = new Random(seed);
        MemoryCluster cluster = new MemoryCluster();
        IntStream.range(0, STEPS / 2).forEach(step -> act(cluster, random));
        Checkpoint earlier = cluster.model.checkpoint();
        IntStream.range(0, STEPS / 2).forEach(step -> act(cluster, random));
        Instant moment = cluster.now();
        List<List<Status>> then = everything(cluster.model);
        Map<Measure, Long> loadThen = loadOf(cluster.model, cluster).levels();
        cluster.pass(Duration.ofMillis(1));
        IntStream.range(0, STEPS / 2).forEach(step -> act(cluster, random));
        List<List<Status>> now = everything(cluster.model);

        ReadModel past = cluster.model.pastFrom(earlier, cluster);
        Checkpoint latest = cluster.model.checkpoint();
        cluster.events.forEach((shard, events) -> {
            ShardPosition from = earlier.shard(shard).position();
            assertThat(latest.isAheadOf(from)).isEqualTo(events.size() > from.sequence());
            past.buildIndexes(shard);
        });
        applyEvents(cluster, earlier, moment, past);

        assertThat(everything(cluster.model)).isEqualTo(now);
        cluster.turnClockBackTo(moment);
        assertThat(everything(past)).isEqualTo(then);
        assertThat(loadOf(past, cluster).levels()).isEqualTo(loadThen);
    }

    @Test
    void thePresentDecidesWhoSeesThePast() {
        MemoryCluster cluster = new MemoryCluster();
        cluster.manage(Verb.SET, ObjectKind.SERVER, "", "query_other_jobs=True", "managers=bob@head");
        cluster.submit(ALICE);
        ReadModel past = cluster.model.pastFrom(cluster.model.checkpoint(), cluster);
        Query jobs = Query.all(ObjectKind.JOB);
        assertThat(past.query(jobs, MemoryCluster.BOB).orThrow().get(0).get("Variable_List.TOKEN"))
                .isPresent();

        cluster.manage(Verb.SET, ObjectKind.SERVER, "", "managers=root@head");
        assertThat(past.query(jobs, MemoryCluster.BOB).orThrow().get(0).get("Variable_List.TOKEN"))
                .isEmpty();
        cluster.manage(Verb.SET, ObjectKind.SERVER, "", "query_other_jobs=False");
        assertThat(past.query(jobs, MemoryCluster.BOB).orThrow()).isEmpty();
        assertThat(past.query(jobs, ALICE).orThrow()).hasSize(1);
    }

    @Test
    void whatIsOlderThanTheLogIsKeptOnlyInOutline() {
        MemoryCluster cluster = new MemoryCluster();
        cluster.manage(Verb.SET, ObjectKind.SERVER, "", "job_history_duration=60");
        long last = 0;
        for (int run = 0; run < 5; run++) {
            String job = cluster.submit(ALICE);
            cluster.pass(Duration.ofSeconds(10));
            cluster.end(job, 0);
            last = ref(job).number();
        }
        List<UsageQuery.Line> used = cluster.model.usage(ALL_USAGE, ROOT);
        cluster.model.forgetBefore(START);
        assertThat(detailOf(cluster.model)).hasSize(5 + 1);

        cluster.pass(Duration.ofMinutes(2));
        cluster.model.forgetBefore(cluster.now());
        assertThat(cluster.model.ownerOfJob(last))
                .as("its Purged event is still kept")
                .contains(ALICE);
        cluster.model.forgetBefore(cluster.now().plusMillis(1));

        assertThat(cluster.model.ownerOfJob(last)).isEmpty();
        assertThat(detailOf(cluster.model)).hasSize(1);
        assertThat(cluster.model.usage(ALL_USAGE, ROOT)).isEqualTo(used).isNotEmpty();
    }

    private static Stream<SnapshotItem.Ledger> detailOf(ReadModel model) {
        return model.contents().ledgers().filter(item -> !(item instanceof SnapshotItem.LoadStep));
    }

    /** Every row and item passes through its Avro form. */
    private static ReadModel throughASnapshot(MemoryCluster cluster) {
        Wire wire = new Wire(new MemoryRegistry());
        UnaryOperator<SnapshotItem> stored = item -> wire.snapshotItems()
                .decode(wire.snapshotItems().encode(new SnapshotItem.Stored(item)))
                .item();
        ModelContents contents = cluster.model.contents();
        List<ShardImage> shards = contents.checkpoint().shards();
        CheckpointBuilder builder = new CheckpointBuilder(
                Layout.DEFAULT, shards.stream().map(ShardImage::position).toList());
        for (ShardImage shard : shards) {
            ShardId id = shard.position().shard();
            WireFormat<RowRecord> format = wire.rows(id.kind());
            shard.rows()
                    .forEach((key, row) -> builder.add(
                            id,
                            key,
                            format.decode(format.encode(new RowRecord(row))).row()));
        }
        contents.checkpoint().forEachItem(item -> builder.add((SnapshotItem.History) stored.apply(item)));
        List<SnapshotItem.Ledger> ledgers = contents.ledgers()
                .map(item -> (SnapshotItem.Ledger) stored.apply(item))
                .toList();
        return new ReadModel(Layout.DEFAULT, cluster, builder.build(), ledgers);
    }

    private static void applyEvents(MemoryCluster cluster, Checkpoint after, Instant until, ReadModel model) {
        cluster.events.forEach((shard, events) -> events.stream()
                .skip(after.shard(shard).position().sequence())
                .filter(event -> !event.at().isAfter(until))
                .forEach(event -> model.apply(shard, event)));
    }

    private static List<List<Status>> everything(ReadModel model) {
        return Stream.of(ObjectKind.values())
                .map(kind -> Query.all(kind).with(Query.Option.HISTORY).with(Query.Option.SUBJOBS))
                .map(query -> model.query(query, ROOT).orThrow())
                .toList();
    }

    private static void assertSameAnswers(ReadModel model, MemoryCluster cluster) {
        assertThat(loadOf(model, cluster)).usingRecursiveComparison().isEqualTo(loadOf(cluster.model, cluster));
        assertThat(everything(model)).isEqualTo(everything(cluster.model));
        assertThat(model.usage(ALL_USAGE, ROOT)).isEqualTo(cluster.model.usage(ALL_USAGE, ROOT));
        for (String host : List.of("n1", "n2")) {
            assertThat(model.runsOf(host).runs())
                    .isEqualTo(cluster.model.runsOf(host).runs());
        }
        for (long job = 0; job < 2 * STEPS; job++) {
            assertThat(model.ownerOfJob(job)).isEqualTo(cluster.model.ownerOfJob(job));
        }
        cluster.shards.forEach((id, shard) -> assertThat(model.rows(id)).isEqualTo(shard.rows()));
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
                            "" + scheduler.ledger().loadOf(node).assigned("ncpus"));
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
        Query waiting = Query.all(ObjectKind.JOB).with(Query.Option.SUBJOBS).where(Criterion.is("job_state", "QH"));
        Map<Measure, Long> levels = loadOf(cluster.model, cluster).levels();
        assertThat(levels.get(Measure.NCPUS_ASSIGNED))
                .isEqualTo(Stream.of("n1", "n2")
                        .mapToLong(node -> scheduler.ledger().loadOf(node).assigned("ncpus"))
                        .sum());
        assertThat(levels.get(Measure.QUEUED) + levels.get(Measure.HELD))
                .isEqualTo(cluster.names(waiting).stream()
                        .filter(name -> !name.contains("[]"))
                        .count());
    }

    private static LoadSeries.OfPartition loadOf(ReadModel model, MemoryCluster cluster) {
        return model.load(START, cluster.now()).partitions().get(0);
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
