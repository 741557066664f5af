package org.millrace.projections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.millrace.projections.MemoryCluster.ALICE;
import static org.millrace.projections.MemoryCluster.ROOT;
import static org.millrace.projections.MemoryCluster.pairs;
import static org.millrace.projections.MemoryCluster.values;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeCommand;

class ClusterStatusTest {
    private final MemoryCluster cluster = new MemoryCluster();

    @Test
    void queuesAndTheServerAddUpTheirJobs() {
        String running = cluster.submit(ALICE, "-l select=2:ncpus=2:mem=1gb");
        cluster.submit(ALICE, "Hold_Types=u");
        Map<String, String> totals = pairs(
                "total_jobs=2",
                "state_count=Transit:0 Queued:0 Held:1 Waiting:0 Running:1 Exiting:0 Begun:0 ",
                "resources_assigned.mem=2gb",
                "resources_assigned.ncpus=4",
                "resources_assigned.nodect=2");

        assertThat(cluster.show(ObjectKind.QUEUE, "workq")).containsAllEntriesOf(totals);
        assertThat(cluster.show(ObjectKind.SERVER, "head")).containsAllEntriesOf(totals);

        cluster.end(running, 0);
        assertThat(cluster.show(ObjectKind.QUEUE, "workq"))
                .containsAllEntriesOf(pairs("total_jobs=1", "resources_assigned.ncpus=0"));
    }

    @Test
    void theServerShowsItsDefaultsLimitsAndInstances() {
        cluster.manage(Verb.SET, ObjectKind.SERVER, "", "max_run=[u:PBS_GENERIC=1],[u:bob=2]", "scheduling=false");

        assertThat(cluster.list(Query.all(ObjectKind.SERVER), ALICE).get(0).attributes())
                .contains(
                        new Attribute("server_state", "Idle", ValueType.STRING),
                        new Attribute("query_other_jobs", "True", ValueType.BOOLEAN),
                        new Attribute("max_run", "[u:PBS_GENERIC=1],[u:bob=2]", ValueType.STRING_ARRAY),
                        new Attribute("server_instances", "a:1,b:1", ValueType.STRING_ARRAY),
                        new Attribute("job_shards", "16", ValueType.LONG));
        assertThatThrownBy(() -> cluster.show(ObjectKind.SERVER, "other"))
                .isInstanceOfSatisfying(
                        PbsException.class,
                        refusal -> assertThat(refusal.error()).isEqualTo(PbsError.NO_SERVER));
    }

    @Test
    void aNodeShowsItsJobsOnceForEachCpu() {
        String first = cluster.submit(ALICE, "-l select=1:ncpus=3:mem=1gb");
        String second = cluster.submit(ALICE);

        assertThat(cluster.show(ObjectKind.NODE, "n1"))
                .containsAllEntriesOf(pairs(
                        "state=job-busy",
                        "resources_assigned.ncpus=4",
                        "resources_assigned.mem=1048576kb",
                        "jobs=" + first + "/0, " + first + "/1, " + first + "/2, " + second + "/3"))
                .doesNotContainKey("last_used_time");

        cluster.pass(Duration.ofSeconds(9));
        cluster.end(first, 0);
        assertThat(cluster.show(ObjectKind.NODE, "n1"))
                .containsAllEntriesOf(pairs(
                        "state=free",
                        "jobs=" + second + "/0",
                        "last_used_time=" + cluster.now().getEpochSecond()));
    }

    @Test
    void aNodeCanBeInSeveralStates() {
        cluster.submit(ALICE, "-l select=1:ncpus=1", "-l place=excl");
        cluster.manage(Verb.SET, ObjectKind.NODE, "n1", "state=offline");
        cluster.tell(Address.node("n1"), new NodeCommand.AgentSilent("n1"));

        assertThat(cluster.show(ObjectKind.NODE, "n1")).containsEntry("state", "down,offline,job-exclusive");
        assertThat(cluster.names(Query.all(ObjectKind.NODE).where(Criterion.is("state", "free"))))
                .containsExactly("n2");
    }

    @Test
    void aHostIsTheSumOfItsVnodes() {
        cluster.manage(Verb.CREATE, ObjectKind.NODE, "n1[0]", "resources_available.ncpus=2");
        cluster.agentHeard("n1", "n1[0]");
        cluster.submit(ALICE, "-l select=1:ncpus=1", "-l place=exclhost");

        List<Status> hosts = cluster.list(Query.all(ObjectKind.NODE).with(Query.Option.BY_HOST), ALICE);

        assertThat(hosts).extracting(Status::name).containsExactly("n1", "n2");
        assertThat(values(hosts.get(0)))
                .containsAllEntriesOf(pairs(
                        "resources_available.ncpus=6", "resources_available.vnode=<various>", "state=job-exclusive"));
        assertThat(cluster.model.nodesOf("n1")).extracting(Node::name).containsExactly("n1", "n1[0]");
    }

    @Test
    void aHostIsOfflineOnceAllItsVnodesAreThoughOnlyOneIsBusy() {
        Query hosts = Query.all(ObjectKind.NODE).with(Query.Option.BY_HOST);
        cluster.manage(Verb.CREATE, ObjectKind.NODE, "n1[0]", "resources_available.ncpus=2");
        cluster.agentHeard("n1", "n1[0]");
        cluster.submit(ALICE, "-l select=1:ncpus=1", "-l place=excl");

        cluster.manage(Verb.SET, ObjectKind.NODE, "n1", "state=offline");
        assertThat(values(cluster.list(hosts, ALICE).get(0))).containsEntry("state", "<various>");

        cluster.manage(Verb.SET, ObjectKind.NODE, "n1[0]", "state=offline");
        assertThat(values(cluster.list(hosts, ALICE).get(0))).containsEntry("state", "offline");
    }

    @Test
    void aDeletedNodeIsGone() {
        cluster.heard.clear();
        cluster.manage(Verb.DELETE, ObjectKind.NODE, "n2");

        assertThat(cluster.model.nodes()).extracting(Node::name).containsExactly("n1");
        assertThat(cluster.model.nodesOf("n2")).isEmpty();
        assertThat(cluster.heard).containsExactly("nodes");
    }

    @Test
    void builtInResourcesAreShownOnlyWhenNamed() {
        cluster.manage(Verb.CREATE, ObjectKind.RESOURCE, "widgets", "type=long", "flag=nh");

        assertThat(cluster.names(Query.all(ObjectKind.RESOURCE))).containsExactly("widgets");
        assertThat(cluster.show(ObjectKind.RESOURCE, "widgets")).isEqualTo(pairs("type=long", "flag=hn"));
        assertThat(cluster.show(ObjectKind.RESOURCE, "mem")).containsEntry("type", "size");
    }

    @Test
    void hooksAreForManagers() {
        cluster.manage(Verb.CREATE, ObjectKind.HOOK, "gate", "event=queuejob");

        assertThat(values(cluster.list(Query.all(ObjectKind.HOOK), ROOT).get(0)))
                .containsAllEntriesOf(pairs("event=queuejob", "alarm=30"));
        assertThatThrownBy(() -> cluster.names(Query.all(ObjectKind.HOOK)))
                .hasMessage("alice@head is unauthorized to access hooks data from server head");
    }

    @ParameterizedTest
    @CsvSource({"QUEUE, UNKNOWN_QUEUE", "NODE, UNKNOWN_NODE", "RESOURCE, UNKNOWN_RESOURCE", "HOOK, HOOK_ERROR"})
    void aMissingNameHasTheErrorOfItsKind(ObjectKind kind, PbsError error) {
        assertThat(cluster.model
                        .query(Query.all(kind).named(List.of("nowhere")), ROOT)
                        .missing())
                .containsExactly(new Listing.Missing("nowhere", error));
    }
}
