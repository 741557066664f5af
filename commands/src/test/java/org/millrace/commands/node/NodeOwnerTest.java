package org.millrace.commands.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.commands.admission.ShardRig.ALICE;
import static org.millrace.commands.admission.ShardRig.ROOT;
import static org.millrace.commands.admission.ShardRig.answers;
import static org.millrace.commands.admission.ShardRig.only;
import static org.millrace.commands.admission.ShardRig.refused;
import static org.millrace.commands.admission.ShardRig.sent;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.commands.admission.AdmissionRig;
import org.millrace.commands.admission.ShardRig;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.partition.Partitions;
import org.millrace.owner.Outcome;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommonCommand.Configure;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeCommand.AgentHeard;
import org.millrace.schemas.node.NodeCommand.AgentSilent;
import org.millrace.schemas.node.NodeCommand.ManageNode;
import org.millrace.schemas.node.NodeCommand.NodeGivenUp;
import org.millrace.schemas.partition.HandoverCommand.SettleHandover;
import org.millrace.schemas.partition.LedgerCommand.ReleaseNode;
import org.millrace.schemas.run.HostReport;
import org.millrace.schemas.scheduler.SchedulerCommand.FailNode;
import org.millrace.schemas.scheduler.SchedulerCommand.GiveUpNode;
import org.millrace.schemas.scheduler.SchedulerCommand.UpdateNode;

class NodeOwnerTest {
    private static final String NCPUS = "resources_available.ncpus";

    private final AdmissionRig admission = AdmissionRig.startedBy(ROOT);
    private final ShardRig<NodeState> shard = new ShardRig<>(new NodeOwner(), ShardId.nodes(0), new Layout(1, 1));

    @BeforeEach
    void joinOneNode() {
        shard.tell(new Configure(List.of(admission.config().server(), admission.queue("workq")), List.of()));
        shard.tell(joining("n1"));
    }

    @AfterEach
    void replay() {
        shard.assertThatReplayGivesTheSameRows();
    }

    @Test
    void joiningAgentMakesANodeThatTheLedgerIsToldOf() {
        Node node = only(UpdateNode.class, shard.tell(joining("n2"))).node();

        assertThat(node).isEqualTo(node("n2"));
        assertThat(node.up()).isTrue();
        assertThat(node.spool()).isEqualTo("spool");
        assertThat(node.attributes())
                .containsEntry("Mom", "n2")
                .containsEntry("pcpus", "8")
                .containsEntry(NCPUS, "4")
                .containsEntry("resources_available.host", "n2")
                .containsEntry("resources_available.vnode", "n2");
    }

    @Test
    void nothingNewLeavesNoEvent() {
        assertThat(shard.tell(joining("n1")).events()).isEmpty();
        assertThat(shard.tell(new AgentHeard("n9", report("n9", "4"), false)).events())
                .isEmpty();
        assertThat(shard.tell(new AgentHeard("n1", report("other", "64"), true)).events())
                .isEmpty();
        assertThat(shard.tell(new AgentSilent("n9")).events()).isEmpty();
    }

    @Test
    void nodesOfOneMillisecondAreInOrderAcrossShards() {
        Map<ShardId, ShardRig<NodeState>> shards = new HashMap<>();
        List<Long> serials = IntStream.rangeClosed(1, 12)
                .mapToObj(number -> "n" + number)
                .map(name -> shards.computeIfAbsent(
                                Layout.DEFAULT.shardOf(Address.node(name)),
                                id -> new ShardRig<>(new NodeOwner(), id, Layout.DEFAULT))
                        .tell(joining(name)))
                .map(outcome -> only(UpdateNode.class, outcome).node().serial())
                .toList();

        assertThat(serials).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void laterNodeComesLaterWhateverItsName() {
        shard.tell(joining("a"));
        shard.after(Duration.ofMillis(1));
        shard.tell(joining("n0"));

        assertThat(Stream.of("n1", "a", "n0").map(name -> node(name).serial()).toList())
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void settingBeatsTheAgentUntilItIsUnset() {
        set("n1", NCPUS + "-=1");
        shard.tell(new AgentHeard("n1", report("n1", "16"), false));
        assertThat(node("n1").attributes()).containsEntry(NCPUS, "3");

        set("n1", NCPUS);

        assertThat(node("n1").attributes()).containsEntry(NCPUS, "16");
    }

    @Test
    void furtherVnodesOfAHostDoNotRepeatItsCpus() {
        shard.ask(
                ROOT,
                new ManageNode(Verb.CREATE, "gpu", AdmissionRig.settings("Mom=n1", "resources_available.ngpus=2")));
        shard.ask(ROOT, new ManageNode(Verb.CREATE, "n1[0]", List.of()));
        assertThat(node("gpu").up()).isFalse();

        shard.tell(new AgentHeard("gpu", report("n1", "4"), false));

        assertThat(node("gpu").up()).isTrue();
        assertThat(node("n1[0]").host()).isEqualTo("n1");
        assertThat(node("gpu").attributes())
                .containsEntry("resources_available.host", "n1")
                .containsEntry("resources_available.arch", "linux")
                .doesNotContainKey(NCPUS);
    }

    @ParameterizedTest
    @CsvSource({"state=offline, state=free", "state+=offline, state-=offline", "state=offline, state"})
    void offlineOutlastsTheAgentsReturn(String off, String on) {
        shard.after(Duration.ofSeconds(5));
        set("n1", off, "comment=bad disk");
        assertThat(shard.state().find("n1").orElseThrow().stateChangedAt()).isEqualTo(shard.now());
        shard.tell(new AgentSilent("n1"));
        shard.tell(joining("n1"));
        assertThat(node("n1").offline()).isTrue();

        Node back = only(UpdateNode.class, set("n1", on)).node();

        assertThat(back.offline()).isFalse();
        assertThat(back.attributes()).containsEntry("comment", "bad disk").doesNotContainKey("state");
    }

    @ParameterizedTest
    @CsvSource({
        "n1, resources_available.ncpus=several, BAD_VALUE",
        "n1, resources_available.ncpus-=5, BAD_VALUE",
        "n1, resources_available.colour=red, UNKNOWN_RESOURCE",
        "n1, resources_available.vnode=n2, READ_ONLY",
        "n1, Mom=n2, READ_ONLY",
        "n1, owning_server_info=x, READ_ONLY",
        "n1, state=down, BAD_VALUE",
        "n1, sharing=always, BAD_VALUE",
        "n1, queue=nowhere, UNKNOWN_QUEUE",
        "n9, comment=x, UNKNOWN_NODE"
    })
    void refusesAndChangesNothing(String name, String setting, PbsError error) {
        Node before = node("n1");

        refused(error, () -> set(name, "priority=5", setting));

        assertThat(node("n1")).isEqualTo(before);
    }

    @Test
    void printedNodeLoadsAgain() {
        assertThat(set("n1", "Mom=n1", "resources_available.host=n1", "state=free")
                        .messages())
                .isEmpty();
        refused(PbsError.NODE_EXISTS, () -> shard.ask(ROOT, new ManageNode(Verb.CREATE, "n1", List.of())));
        refused(PbsError.INVALID_NAME, () -> shard.ask(ROOT, new ManageNode(Verb.CREATE, "a:b", List.of())));
    }

    @Test
    void operatorsMarkNodesAndManagersDoTheRest() {
        ManageNode offline = new ManageNode(Verb.SET, "n1", AdmissionRig.settings("state=offline"));
        refused(PbsError.UNAUTHORIZED, () -> shard.ask(ALICE, offline));
        configure("set server", "operators=alice@head");

        shard.ask(ALICE, offline);

        assertThat(node("n1").offline()).isTrue();
        refused(PbsError.UNAUTHORIZED, () -> shard.ask(ALICE, new ManageNode(Verb.DELETE, "n1", List.of())));
        refused(
                PbsError.UNAUTHORIZED,
                () -> shard.ask(ALICE, new ManageNode(Verb.SET, "n1", AdmissionRig.settings("queue=workq"))));
    }

    @Test
    void silentNodeGoesDownAndFailsOnceAfterTheWait() {
        assertThat(only(UpdateNode.class, shard.tell(new AgentSilent("n1")))
                        .node()
                        .up())
                .isFalse();
        assertThat(shard.after(Duration.ofSeconds(309)).messages()).isEmpty();
        assertThat(shard.tell(new AgentSilent("n1")).events()).isEmpty();
        set("n1", "comment=changing it does not restart the wait");
        shard.restart();

        assertThat(sent(FailNode.class, shard.after(Duration.ofSeconds(1)))).containsExactly(new FailNode("n1"));
        assertThat(shard.after(Duration.ofHours(1)).messages()).isEmpty();
    }

    @Test
    void silenceWhileNoServerRanDoesNotCount() {
        shard.tell(new AgentSilent("n1"));

        assertThat(shard.after(Duration.ofHours(1)).messages()).isEmpty();
        assertThat(sent(FailNode.class, shard.after(Duration.ofSeconds(310)))).containsExactly(new FailNode("n1"));
    }

    @Test
    void nodeThatReturnsInTimeDoesNotFail() {
        shard.tell(new AgentSilent("n1"));
        shard.tell(joining("n1"));

        assertThat(shard.after(Duration.ofHours(1)).messages()).isEmpty();
    }

    @Test
    void waitFollowsTheSettingAsItIsNow() {
        configure("set server", "node_fail_requeue=0");
        shard.tell(new AgentSilent("n1"));
        assertThat(shard.after(Duration.ofDays(1)).messages()).isEmpty();

        assertThat(sent(FailNode.class, configure("set server", "node_fail_requeue=-1")))
                .hasSize(1);
    }

    @Test
    void nodeIsDeletedOnlyOnceTheLedgerHasGivenItUp() {
        Outcome asked = shard.ask(ROOT, new ManageNode(Verb.DELETE, "n1", List.of()));
        assertThat(answers(asked)).isEmpty();
        assertThat(shard.state().all()).hasSize(1);

        assertThat(answers(ledgerGivesUp(asked))).containsExactly(Answer.DONE);
        assertThat(shard.state().all()).isEmpty();
    }

    @Test
    void changeThatCrossesTheLedgersReplyMakesItAskAgain() {
        Outcome asked = shard.ask(ROOT, new ManageNode(Verb.DELETE, "n1", List.of()));
        set("n1", "comment=this gives the ledger the node again");

        Outcome askedAgain = ledgerGivesUp(asked);

        assertThat(shard.state().all()).hasSize(1);
        assertThat(answers(ledgerGivesUp(askedAgain))).containsExactly(Answer.DONE);
        assertThat(shard.state().all()).isEmpty();
    }

    @Test
    void aLedgersReplyFromAnOlderEpochMovesNothing() {
        ConfigObject server = admission.config().server();
        SortedMap<String, String> published = new TreeMap<>(server.attributes());
        published.put(Partitions.PUBLISHED, "P1,P2");
        shard.tell(new Configure(
                List.of(new ConfigObject(server.kind(), server.name(), server.serial(), published)), List.of()));
        Outcome first = set("n1", "partition=P1");
        ledgerReleases(first);
        Outcome second = set("n1", "partition=P2");

        refused(PbsError.UNKNOWN_NODE, () -> ledgerReleases(first));
        assertThat(node("n1").attributes()).containsEntry("partition", "P1");

        assertThat(only(UpdateNode.class, ledgerReleases(second)).node().attributes())
                .containsEntry("partition", "P2");
    }

    @Test
    void anotherHostsAgentDoesNotSpeakForANode() {
        shard.tell(new AgentSilent("n1"));
        Node before = node("n1");

        shard.tell(new AgentHeard("n1", report("n2", "64"), true));

        assertThat(node("n1")).isEqualTo(before);
    }

    @Test
    void nodesLetGoOfWhatIsDeletedOrNoLongerFits() {
        configure("create resource rack", "flag=h");
        configure("create resource slots", "flag=h");
        configure("create resource tag", "flag=h");
        set(
                "n1",
                "resources_available.rack=left",
                "resources_available.slots=07",
                "resources_available.tag=x",
                "queue=workq");

        configure("set resource rack", "type=long");
        configure("set resource slots", "type=long");
        configure("delete resource tag");
        configure("delete queue workq");

        assertThat(node("n1").attributes())
                .containsEntry("resources_available.slots", "7")
                .doesNotContainKeys("resources_available.rack", "resources_available.tag", "queue");
    }

    private Outcome ledgerGivesUp(Outcome asked) {
        String name = only(GiveUpNode.class, asked).name();
        return shard.handle(asked.messages().get(0).record().origin(), true, new NodeGivenUp(name));
    }

    private Outcome ledgerReleases(Outcome asked) {
        ReleaseNode release = only(ReleaseNode.class, asked);
        SettleHandover reply = new SettleHandover(release.name(), release.epoch(), null);
        return shard.handle(asked.messages().get(0).record().origin(), true, reply);
    }

    private Outcome configure(String directive, String... settings) {
        return shard.tell(
                sent(Configure.class, admission.qmgr(directive, settings)).get(0));
    }

    private Outcome set(String name, String... settings) {
        return shard.ask(ROOT, new ManageNode(Verb.SET, name, AdmissionRig.settings(settings)));
    }

    private Node node(String name) {
        return shard.state().find(name).orElseThrow().node();
    }

    private static AgentHeard joining(String host) {
        return new AgentHeard(host, report(host, "4"), true);
    }

    private static HostReport report(String host, String ncpus) {
        return new HostReport(host, "first", "spool", 8, AdmissionRig.pairs("arch=linux", "mem=8gb", "ncpus=" + ncpus));
    }
}
