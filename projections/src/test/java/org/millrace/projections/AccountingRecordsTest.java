package org.millrace.projections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.projections.MemoryCluster.ALICE;
import static org.millrace.projections.MemoryCluster.ROOT;
import static org.millrace.projections.MemoryCluster.pairs;
import static org.millrace.projections.MemoryCluster.ref;
import static org.millrace.projections.MemoryCluster.subjob;

import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ObjectKind;
import org.millrace.projections.accounting.AccountingRecord;
import org.millrace.schemas.job.JobCommand;

class AccountingRecordsTest {
    private final MemoryCluster cluster = new MemoryCluster();

    @Test
    void aPlainJobIsQueuedStartedAndEnded() {
        String id = cluster.submit(ALICE, "Job_Name=plain", "Account_Name=big lab", "-l select=1:ncpus=2:mem=1gb");
        cluster.pass(Duration.ofSeconds(10));
        cluster.end(id, 3);

        String who = "user=alice group=staff account=\"big lab\" project=_pbs_project_default jobname=plain queue=workq"
                + " ctime=1772366400 qtime=1772366400 etime=1772366400 ";
        String where = "start=1772366400 exec_host=n1/0*2 exec_vnode=(n1:ncpus=2:mem=1048576kb) ";
        String what = "Resource_List.mem=1gb Resource_List.ncpus=2 Resource_List.nodect=1 Resource_List.place=free"
                + " Resource_List.select=1:ncpus=2:mem=1gb";
        assertThat(cluster.accounting)
                .extracting(record -> record.line(ZoneOffset.UTC))
                .containsExactly(
                        "03/01/2026 12:00:00;Q;" + id + ";" + who + what,
                        "03/01/2026 12:00:00;S;" + id + ";" + who + where + what
                                + " resource_assigned.mem=1048576kb resource_assigned.ncpus=2",
                        "03/01/2026 12:00:10;E;" + id + ";" + who + where + what
                                + " session=4711 end=1772366410 Exit_status=3 resources_used.cpupercent=50"
                                + " resources_used.cput=00:00:05 resources_used.mem=2kb resources_used.ncpus=2"
                                + " resources_used.vmem=4kb resources_used.walltime=00:00:10 run_count=1");
    }

    @Test
    void eachRunHasOneStartAndOneEnd() {
        String id = cluster.submit(ALICE);
        cluster.ask(ROOT, new JobCommand.Rerun(ref(id), false));
        cluster.end(id, 271);
        cluster.delete(id);
        cluster.end(id, 271);

        assertThat(types(id)).isEqualTo("QSRSDE");
        assertThat(text(id, 'D')).isEqualTo("requestor=root@head");
        assertThat(text(id, 'E')).endsWith("run_count=2");
    }

    @Test
    void jobsThatNeverRanHaveNoEnd() {
        String held = cluster.submit(ALICE, "Hold_Types=u");
        String dependent = cluster.submit(ALICE, "depend=afterok:" + held);
        cluster.ask(ALICE, new JobCommand.Alter(ref(held), pairs("Resource_List.walltime=60")));
        cluster.delete(held);

        assertThat(types(held)).isEqualTo("QaD");
        assertThat(text(held, 'a')).isEqualTo("Resource_List.walltime=00:01:00");
        assertThat(types(dependent)).isEqualTo("QA");
        assertThat(text(dependent, 'A')).contains(held);
    }

    @Test
    void anArrayHasRecordsOfItsOwnAroundItsSubjobs() {
        String array = cluster.submit(ALICE, "array_indices_submitted=1-4", "max_run_subjobs=1");
        cluster.delete(subjob(array, "2-4"));
        cluster.end(subjob(array, 1), 0);

        assertThat(types(array)).isEqualTo("QSE");
        assertThat(text(array, 'E')).contains("array_indices=1-4").doesNotContain("resources_used");
        assertThat(types(subjob(array, 1))).isEqualTo("SE");
        assertThat(types(subjob(array, "2-4"))).isEqualTo("D");
    }

    @Test
    void releasingNodesSplitsARunIntoStretches() {
        String id = cluster.submit(ALICE, "-l select=2:ncpus=4");
        cluster.pass(Duration.ofSeconds(4));
        cluster.ask(ALICE, new JobCommand.ReleaseNodes(ref(id), List.of()));
        assertThat(cluster.show(ObjectKind.NODE, "n2"))
                .containsEntry("state", "free")
                .containsKey("last_used_time");
        cluster.pass(Duration.ofSeconds(6));
        cluster.end(id, 0);

        assertThat(types(id)).isEqualTo("QSuceE");
        assertThat(text(id, 'u')).contains("exec_host=n1/0*4+n2/0*4 ", "resources_used.walltime=00:00:04");
        assertThat(text(id, 'c')).contains("exec_host=n1/0*4 ", "Resource_List.ncpus=4");
        assertThat(text(id, 'e')).contains("exec_host=n1/0*4 ", "resources_used.walltime=00:00:06");
        assertThat(text(id, 'E')).contains("exec_host=n1/0*4+n2/0*4 ", "resources_used.walltime=00:00:10");
    }

    private String types(String id) {
        return recordsOf(id).map(record -> String.valueOf(record.type())).collect(Collectors.joining());
    }

    private String text(String id, char type) {
        return recordsOf(id)
                .filter(record -> record.type() == type)
                .findFirst()
                .orElseThrow()
                .text();
    }

    private Stream<AccountingRecord> recordsOf(String id) {
        return cluster.accounting.stream().filter(record -> record.id().equals(id));
    }
}
