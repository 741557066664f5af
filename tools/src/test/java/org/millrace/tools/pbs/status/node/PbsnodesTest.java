package org.millrace.tools.pbs.status.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.model.config.ObjectKind.NODE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.status.Query;
import org.millrace.tools.pbs.status.FakeCluster;
import org.millrace.tools.pbs.status.FakeCluster.Result;

class PbsnodesTest {
    private final FakeCluster cluster = new FakeCluster()
            .with(
                    NODE,
                    "n1",
                    "state=offline,down",
                    "resources_available.host=n1",
                    "comment=bad disk",
                    "last_used_time=1656686577")
            .with(
                    NODE,
                    "n2",
                    "state=free",
                    "jobs=7.head/0, 7.head/1, 8[2].head/2",
                    "resources_available.host=n2",
                    "resources_available.mem=8gb",
                    "resources_available.ncpus=4",
                    "resources_assigned.mem=2097152kb",
                    "resources_assigned.ncpus=3");

    @Test
    void showsKnownNodesAndReportsTheRest() {
        assertThat(cluster.run("pbsnodes", "n9", "n1"))
                .isEqualTo(new Result(1, """
                n1
                     state = offline,down
                     resources_available.host = n1
                     comment = bad disk
                     last_used_time = Fri Jul  1 14:42:57 2022

                """, "Node: n9,  Error: Unknown node \n"));
        assertThat(cluster.lastQuery(NODE).options()).containsExactly(Query.Option.BY_HOST);
        assertThat(cluster.run("pbsnodes", "-l").out()).isEqualTo("n1                   offline,down bad disk\n");
    }

    @Test
    void summarizes() {
        cluster.with(ObjectKind.JOB, "6.head", "exec_host=n2/3", "exec_vnode=(n2:ncpus=1)");

        assertThat(cluster.run("pbsnodes", "-aSj").out()).endsWith("""
                n1              offline              0     0      0      0kb/0kb     0/0     0/0     0/0 --
                n2              free                 3     2      1      6gb/8gb     1/4     0/0     0/0 7,8[2]
                """);
        assertThat(cluster.run("pbsnodes", "-SL", "n1").out())
                .endsWith("\nn1              offline,down    --       --       n1              --              0kb"
                        + "       0       0       0 bad disk\n");
        assertThat(cluster.run("pbsnodes", "-S", "-F", "dsv", "n2").out()).startsWith("vnode=n2|state=free|OS=--|");
    }

    @Test
    void jsonHasJobsAsAnArrayAndTimesAsNumbers() throws IOException {
        JsonNode full = new ObjectMapper()
                .readTree(cluster.run("pbsnodes", "-aF", "json").out());
        JsonNode summary = new ObjectMapper()
                .readTree(cluster.run("pbsnodes", "-aSjF", "json").out());

        assertThat(full.at("/nodes/n2/jobs")).hasToString("[\"7.head\",\"8[2].head\"]");
        assertThat(full.at("/nodes/n1/last_used_time").longValue()).isEqualTo(1_656_686_577);
        assertThat(summary.at("/nodes/n2").get("ncpus f/t").textValue()).isEqualTo("1/4");
        assertThat(summary.at("/nodes/n1/jobs")).hasToString("[]");
    }

    @Test
    void markingAHostMarksEachOfItsVnodes() {
        cluster.with(NODE, "n2[1]", "resources_available.host=n2");
        List<Setting> mark =
                List.of(new Setting("state", Setting.Operation.ADD, "offline"), Setting.set("comment", "fan"));

        assertThat(cluster.run("pbsnodes", "-o", "-C", "fan", "n2").status()).isZero();
        assertThat(cluster.calls)
                .containsExactly(
                        new Call.Manage(Verb.SET, NODE, "n2", mark), new Call.Manage(Verb.SET, NODE, "n2[1]", mark));
        assertThat(cluster.run("pbsnodes", "-H", "n2").out()).startsWith("n2\n").contains("\nn2[1]\n");
    }

    @Test
    void reportsARefusedMark() {
        cluster.refusals = call -> Optional.of(PbsError.UNAUTHORIZED.exception());

        assertThat(cluster.run("pbsnodes", "-r", "n1"))
                .isEqualTo(new Result(1, "", "Error marking node n1 - Unauthorized Request\n"));
        assertThat(cluster.run("pbsnodes", "-qr", "n1")).isEqualTo(new Result(1, "", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-o", "-v", "-l n1", "-o -r n1", "-a -C x", "-lS"})
    void refusesIncompleteOrConflictingOptions(String words) {
        assertThat(cluster.run("pbsnodes", words.split(" ", -1)).status()).isEqualTo(2);
        assertThat(cluster.calls).isEmpty();
    }
}
