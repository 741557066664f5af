package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.model.config.ObjectKind.NODE;
import static org.millrace.model.config.ObjectKind.QUEUE;
import static org.millrace.model.config.ObjectKind.SCHED;
import static org.millrace.model.config.ObjectKind.SERVER;
import static org.millrace.tools.harness.PartitionedSite.assertRefused;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Call;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.projections.Listener;
import org.millrace.projections.accounting.AccountingRecord;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.scheduler.Allocation;

class PartitionedJobsTest {
    private final PartitionedSite site = new PartitionedSite();

    @BeforeEach
    void split() {
        site.split();
    }

    @Test
    void eachQueueUsesOnlyItsPartition() {
        List<String> jobs = Stream.of("q1", "q1", "q1", "workq", "workq", "workq")
                .map(site::submit)
                .toList();

        assertThat(jobs).map(site::hostOf).containsExactly("n3", "n4", "", "n1", "n2", "");
        assertThat(jobs).map(job -> site.job(job, "partition")).containsExactly("P1", "P1", "P1", "", "", "");
    }

    @Test
    void eachSchedHasItsOwnSwitchAndQrunPassesIt() {
        site.set(SERVER, "", "scheduling=false");
        String waiting = site.submit("workq");

        assertThat(site.hostOf(site.submit("q1"))).isEqualTo("n3");
        assertThat(site.hostOf(waiting)).isEmpty();
        assertRefused(15313, () -> site.call(new Call.RunJob(waiting, "(n4:ncpus=1)")));
        assertRefused(PbsError.UNKNOWN_NODE.code(), () -> site.call(new Call.RunJob(waiting, "(n9:ncpus=1)")));
        site.call(new Call.RunJob(waiting, null));
        assertThat(site.hostOf(waiting)).isEqualTo("n1");

        site.set(SCHED, "s1", "scheduling=false");
        String held = site.submit("q1");
        assertThat(site.hostOf(held)).isEmpty();
        site.set(SCHED, "s1", "scheduling=true");
        assertThat(site.hostOf(held)).isEqualTo("n4");
    }

    @Test
    void jobsOfAnUnservedPartitionWaitForANewSched() {
        String running = site.submit("q1");
        site.delete(SCHED, "s1");
        String orphan = site.submit("q1");

        assertThat(site.job(running, "job_state")).isEqualTo("R");
        assertThat(site.job(orphan, "comment")).isEqualTo("Not Running: No scheduler for partition P1");
        assertRefused(15099, () -> site.call(new Call.RunJob(orphan, null)));
        site.create(SCHED, "s9", "partition=P1", "scheduling=true");
        assertThat(site.hostOf(orphan)).isEqualTo("n4");
    }

    @Test
    void startAndEndRecordsNameAnyPartitionButTheDefault() {
        List<String> naming = new ArrayList<>();
        site.cluster.truth().listen(new Listener() {
            @Override
            public void accounted(AccountingRecord record) {
                Pattern.compile("partition=\\S+")
                        .matcher(record.text())
                        .results()
                        .forEach(field -> naming.add(record.type() + " " + field.group()));
            }
        });

        Stream.of("q1", "workq").map(site::submit).forEach(site::end);

        assertThat(naming).containsExactly("S partition=P1", "E partition=P1");
    }

    @Test
    void namedVnodesNeedNoSched() {
        site.delete(SCHED, "s1");
        String job = site.submit("q1");

        site.call(new Call.RunJob(job, "(n4:ncpus=1)"));

        assertThat(site.hostOf(job)).isEqualTo("n4");
    }

    @Test
    void aJobMayAskOnlyForWhatItsQueueAllows() {
        assertRefused(15221, () -> site.submit("workq", "partition=P1"));
        assertRefused(15221, () -> site.submit("q1", "partition=pbs-default"));
        String held = site.submit("workq", "Hold_Types=u", "partition=pbs-default");
        assertRefused(15221, () -> site.call(new Call.AlterJob(held, Map.of("partition", "P1"))));
        assertRefused(15221, () -> site.call(new Call.MoveJob(held, "q1")));

        site.set(QUEUE, "workq", "allowed_partitions=P1");
        String job = site.submit("workq", "partition=P1");
        site.call(new Call.AlterJob(held, Map.of("partition", "P1")));
        site.call(new Call.ReleaseJob(held, "u"));

        assertThat(site.job(job, "partition")).isEqualTo("P1");
        assertThat(List.of(job, held)).map(site::hostOf).containsExactly("n3", "n4");
        assertRefused(15015, () -> site.call(new Call.AlterJob(job, Map.of("partition", "pbs-default"))));
    }

    @Test
    void aRoutingQueueFindsAQueueThatOffersThePartition() {
        site.create(QUEUE, "router", "queue_type=r", "route_destinations=workq,q1", "enabled=t", "started=t");

        assertThat(site.job(site.submit("router", "partition=P1"), "queue")).isEqualTo("q1");
    }

    @Test
    void theNearestSettingDecides() {
        site.set(QUEUE, "workq", "started=false", "allowed_partitions=own");
        String plain = site.submit("workq");
        String asking = site.submit("workq", "partition=own");
        Supplier<List<String>> partitions = () -> List.of(site.job(plain, "partition"), site.job(asking, "partition"));

        site.set(SERVER, "", "default_partition=ofServer");
        assertThat(partitions.get()).containsExactly("ofServer", "own");
        site.set(QUEUE, "workq", "default_partition=ofQueue");
        assertThat(partitions.get()).containsExactly("ofQueue", "own");
        site.set(QUEUE, "workq", "partition=P1");
        assertThat(partitions.get()).containsExactly("P1", "P1");
        site.unset(QUEUE, "workq", "partition");
        assertThat(partitions.get()).containsExactly("ofQueue", "own");
    }

    @Test
    void waitingSubjobsFollowTheirQueueWhileRunningOnesStay() {
        String array = site.submit("q1", "array_indices_submitted=1-5");

        site.unset(QUEUE, "q1", "partition");

        List<String> subjobs = IntStream.rangeClosed(1, 5)
                .mapToObj(index -> array.replace("[]", "[" + index + "]"))
                .toList();
        assertThat(subjobs).map(site::hostOf).containsExactly("n3", "n4", "n1", "n2", "");
        assertThat(subjobs).map(job -> site.job(job, "partition")).containsExactly("P1", "P1", "", "", "");
        site.end(subjobs.get(0));
        assertThat(site.hostOf(subjobs.get(4))).isEmpty();
    }

    @Test
    void moreJobsThanOneStepTakesAllFollow() {
        site.set(QUEUE, "workq", "started=false");
        for (int job = 0; job < 700; job++) {
            site.cluster.request(SimulatedCluster.ROOT, PartitionedSite.submission("workq"));
        }
        site.cluster.settle();

        site.set(QUEUE, "workq", "partition=P1");

        assertThat(new Checks(site.cluster).unfinished())
                .hasSize(700)
                .allMatch(job -> job.get("partition").equals(Optional.of("P1")));
    }

    @Test
    void aProposalFromAnotherPartitionStartsNothing() {
        String running = site.submit("workq");
        site.set(SCHED, "s1", "scheduling=false");
        String waiting = site.submit("q1");
        Allocation taken = site.cluster.shards().stream()
                .flatMap(shard -> shard.events().stream())
                .map(EventRecord::event)
                .flatMap(event ->
                        event instanceof JobEvent.Started started ? Stream.of(started.allocation()) : Stream.empty())
                .findFirst()
                .orElseThrow();
        site.end(running);

        site.cluster.report(Address.job(1), new JobCommand.Start(JobId.of(1), 1, List.of(taken), false));
        site.cluster.settle();

        assertThat(site.job(waiting, "job_state")).isEqualTo("Q");
    }

    @Test
    void aStalledSchedulerHoldsUpNoOther() {
        site.cluster.stall(ShardId.scheduler("P1"), true);
        String stuck = site.submit("q1", "array_indices_submitted=1-3").replace("[]", "[1]");
        site.set(NODE, "n1", "state=offline");

        assertThat(site.hostOf(site.submit("workq"))).isEqualTo("n2");
        assertThat(site.hostOf(stuck)).isEmpty();
        site.cluster.stall(ShardId.scheduler("P1"), false);
        site.cluster.settle();
        assertThat(site.hostOf(stuck)).isEqualTo("n3");
    }

    @Test
    void runLimitsCountInEachPartitionByItself() {
        site.set(SERVER, "", "max_run=[o:PBS_ALL=1]");

        assertThat(Stream.of("q1", "q1", "workq", "workq").map(site::submit).toList())
                .map(site::hostOf)
                .containsExactly("n3", "", "n1", "");
    }

    @Test
    void aPoolIsSharedByAllPartitions() {
        String first = site.submit("q1");
        site.set(SERVER, "", "resources_available.ncpus=4");
        String second = site.submit("workq");

        assertThat(site.hostOf(second)).isEmpty();
        site.end(first);
        assertThat(site.hostOf(second)).isEqualTo("n1");
    }
}
