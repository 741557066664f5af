package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.model.config.ObjectKind.NODE;
import static org.millrace.model.config.ObjectKind.QUEUE;
import static org.millrace.model.config.ObjectKind.SCHED;
import static org.millrace.model.config.ObjectKind.SERVER;
import static org.millrace.tools.harness.PartitionedSite.assertRefused;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Call;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommonRow;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.partition.PartitionCommand;

class PartitionSettingsTest {
    private final PartitionedSite site = new PartitionedSite();

    @BeforeEach
    void split() {
        site.split();
    }

    @Test
    void aBusyNodeChangesPartitionOnlyOnceItsJobHasEnded() {
        String job = site.submit("q1");

        assertRefused(15227, () -> site.unset(NODE, "n3", "partition"));
        assertThat(site.show(NODE, "n3", "partition")).isEqualTo("P1");
        site.end(job);
        site.unset(NODE, "n3", "partition");

        assertThat(Stream.of("workq", "workq", "workq", "q1").map(site::submit).toList())
                .map(site::hostOf)
                .containsExactly("n1", "n2", "n3", "n4");
    }

    @Test
    void aHandoverIsAnsweredOnlyOnceTheNewLedgerHasTheNode() {
        site.cluster.stall(ShardId.scheduler("P1"), true);
        String request =
                site.cluster.request(SimulatedCluster.ROOT, Workload.manage(Verb.SET, NODE, "n1", "partition=P1"));
        site.cluster.settle();
        assertThat(site.cluster.answer(request)).isEmpty();

        site.cluster.stall(ShardId.scheduler("P1"), false);
        site.cluster.settle();

        assertThat(site.cluster.answer(request)).contains(Answer.DONE);
        assertThat(site.hostOf(site.submit("q1"))).isEqualTo("n1");
    }

    @Test
    void aChangeDuringAHandoverReachesOnlyTheNewLedger() {
        site.cluster.stall(ShardId.scheduler("P1"), true);
        site.cluster.request(
                SimulatedCluster.ROOT, new Call.Manage(Verb.SET, NODE, "n3", List.of(Setting.unset("partition"))));
        site.cluster.settle();

        site.set(NODE, "n3", "Priority=10");
        assertRefused(15227, () -> site.delete(NODE, "n3"));
        site.cluster.stall(ShardId.scheduler("P1"), false);
        site.cluster.settle();

        assertThat(Stream.of("q1", "q1", "workq").map(site::submit).toList())
                .map(site::hostOf)
                .containsExactly("n4", "", "n3");
    }

    @Test
    void anOperatorMayMoveANodeToANewPartition() {
        site.set(SERVER, "", "operators=olga@head");

        site.cluster.complete(
                new Identity("olga", "head", List.of("staff")), Workload.manage(Verb.SET, NODE, "n1", "partition=P2"));

        assertThat(site.show(NODE, "n1", "partition")).isEqualTo("P2");
        assertThat(site.show(SERVER, "head", "partitions")).isEqualTo("P1,P2");
    }

    @Test
    void aNodeCanBeCreatedInAPartitionAndDeletedFromIt() {
        site.create(NODE, "n5", "partition=P2", "queue=workq");
        assertThat(site.show(NODE, "n5", "partition")).isEqualTo("P2");

        site.delete(NODE, "n5");
        site.set(QUEUE, "workq", "partition=P1");

        assertThat(site.cluster.truth().nodes()).hasSize(4);
    }

    @Test
    void aRefusedRequestCreatesNoTopics() {
        site.submit("q1");
        Identity alice = new Identity("alice", "head", List.of("staff"));

        assertRefused(15007, () -> site.cluster.complete(alice, Workload.manage(Verb.SET, NODE, "n1", "partition=A")));
        assertRefused(15007, () -> site.cluster.complete(alice, Workload.manage(Verb.SET, QUEUE, "q1", "partition=B")));
        assertRefused(15227, () -> site.set(NODE, "n3", "partition=C"));
        assertRefused(15211, () -> site.create(SCHED, "s1", "partition=D"));
        assertRefused(15002, () -> site.set(QUEUE, "q1", "partition=E", "nonsense=1"));
        assertRefused(15221, () -> site.submit("workq", "partition=F"));
        assertRefused(15014, () -> site.set(QUEUE, "workq", "allowed_partitions=G,not/this"));
        assertRefused(15014, () -> site.set(QUEUE, "workq", "allowed_partitions=h.1,h_1"));
        site.cluster.report(Address.ADMISSION, new PartitionCommand.PublishPartitions(List.of("unasked")));
        site.cluster.settle();

        assertThat(site.partitionsWithTopics()).containsExactly("P1");
        assertThat(site.show(SERVER, "head", "partitions")).isEqualTo("P1");
    }

    @Test
    void theDefaultPartitionIsNeverNamedAsAnObjectsOwn() {
        assertRefused(15228, () -> site.set(NODE, "n1", "partition=None"));
        assertRefused(15228, () -> site.set(NODE, "n3", "partition=pbs-default"));
        assertRefused(15228, () -> site.set(QUEUE, "q1", "partition=pbs-default"));
        assertRefused(15228, () -> site.set(QUEUE, "q1", "partition=NONE"));
        assertRefused(15014, () -> site.set(NODE, "n1", "partition=P1,P2"));
        assertRefused(15014, () -> site.set(QUEUE, "q1", "partition=P1,P2"));
    }

    @Test
    void aTiedNodeAndItsQueueMustAgree() {
        site.createQueue("q2", "partition=P2");
        site.set(NODE, "n1", "queue=q2");
        site.set(NODE, "n3", "queue=q1");

        assertRefused(15220, () -> site.set(NODE, "n4", "queue=q2"));
        assertRefused(15219, () -> site.set(NODE, "n1", "partition=P1"));
        assertRefused(15221, () -> site.set(QUEUE, "q1", "partition=P2"));
        site.unset(NODE, "n3", "queue");
        site.set(QUEUE, "q1", "partition=P2");
        assertThat(site.show(QUEUE, "q1", "partition")).isEqualTo("P2");
    }

    @Test
    void aRoutingQueueHasNoPartition() {
        site.create(QUEUE, "router", "queue_type=route");

        assertRefused(15217, () -> site.set(QUEUE, "router", "partition=P1"));
        assertRefused(15218, () -> site.set(QUEUE, "q1", "queue_type=route"));
        assertRefused(15218, () -> site.create(QUEUE, "other", "queue_type=route", "partition=P1"));
    }

    @Test
    void aNewSchedulerGetsAConfigurationThatNoRecordCouldHold() {
        String users = IntStream.range(0, 400).mapToObj(user -> "user" + user).collect(Collectors.joining(","));
        for (int queue = 0; queue < 170; queue++) {
            site.createQueue("big" + queue, "acl_users=" + users);
        }

        site.set(NODE, "n1", "partition=P2");

        assertThat(configOf(ShardId.scheduler("P2"))).hasSizeGreaterThan(170).isEqualTo(configOf(ShardId.ADMISSION));
    }

    private List<Row> configOf(ShardId shard) {
        return site.cluster.truth().rows(shard).values().stream()
                .filter(CommonRow.ConfigRow.class::isInstance)
                .toList();
    }
}
