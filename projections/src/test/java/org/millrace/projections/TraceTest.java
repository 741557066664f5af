package org.millrace.projections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.millrace.projections.MemoryCluster.ALICE;
import static org.millrace.projections.MemoryCluster.BOB;
import static org.millrace.projections.MemoryCluster.ROOT;
import static org.millrace.projections.MemoryCluster.ref;
import static org.millrace.projections.MemoryCluster.subjob;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.status.TraceLine;
import org.millrace.schemas.job.JobCommand;

class TraceTest {
    private final MemoryCluster cluster = new MemoryCluster();

    @Test
    void tellsAJobsLifeInPbsWords() {
        String id = cluster.submit(ALICE, "Job_Name=traced", "Hold_Types=u");
        cluster.submit(BOB);
        cluster.pass(Duration.ofSeconds(1));
        cluster.ask(ALICE, new JobCommand.Release(ref(id), "u"));
        cluster.pass(Duration.ofSeconds(1));
        cluster.end(id, 0);

        assertThat(trace(id, "S"))
                .containsExactly(
                        "Job Queued at request of alice@head, owner = alice@head, job name = traced, queue = workq",
                        "Holds u released at request of alice@head",
                        "Job Run at request of Scheduler on exec_vnode (n1:ncpus=1)",
                        "Exit_status=0 resources_used.cpupercent=50 resources_used.cput=00:00:05 resources_used.mem=2kb"
                                + " resources_used.vmem=4kb resources_used.walltime=00:00:10",
                        "Job finished");
        assertThat(trace(id, "L")).contains("Considering job to run");
    }

    @Test
    void aReleaseNamesTheVnodesThatWereGivenUp() {
        String id = cluster.submit(ALICE, "-l select=2:ncpus=4");
        cluster.ask(ALICE, new JobCommand.ReleaseNodes(ref(id), List.of()));

        assertThat(trace(id, "S"))
                .contains("Nodes released at request of alice@head: n2, keeping exec_vnode (n1:ncpus=4)");
    }

    @Test
    void aLaterAlternativesReasonHasItsNumber() {
        String id = cluster.submit(ALICE, "-l select=1:ncpus=98||1:ncpus=99");

        assertThat(trace(id, "L"))
                .anyMatch(line -> line.matches("Can Never Run: .*R: 98.*"))
                .anyMatch(line -> line.matches("Alternative 2: Can Never Run: .*R: 99.*"));
    }

    @ParameterizedTest
    @CsvSource({"-l walltime=600, at 20[-0-9]+T[:0-9]+Z", "Job_Name=endless, after a job that has no walltime"})
    void aTopJobIsToldWhenAndWhereItWillRun(String ofRunningJob, String when) {
        cluster.manage(Verb.SET, ObjectKind.SCHED, "default", "strict_ordering=true");
        cluster.submit(BOB, "-l select=1:ncpus=4:host=n1", ofRunningJob);
        String id = cluster.submit(ALICE, "-l select=1:host=n1");

        assertThat(trace(id, "L"))
                .anyMatch(line -> line.matches("Job is a top job and will run " + when + " on .n1:ncpus=1."));
    }

    @Test
    void anEventWithNoWordsOfItsOwnIsStillReadable() {
        String first = cluster.submit(ALICE);
        String second = cluster.submit(ALICE, "depend=afterany:" + first);

        assertThat(trace(second, "S"))
                .anyMatch(line -> line.matches("Dependencies added.*links=afterany:" + ref(first) + ".*"));
    }

    @Test
    void aSubjobHasItsOwnStory() {
        String array = cluster.submit(ALICE, "array_indices_submitted=1-3", "-l ncpus=4");

        assertThat(trace(subjob(array, 2), "S")).hasSize(2).last().asString().endsWith("(n2:ncpus=4)");
        assertThat(trace(array, "S")).noneMatch(line -> line.startsWith("Job Run"));
        assertThatThrownBy(() -> trace(subjob(array, 4), "S")).hasMessageStartingWith("Unknown Job Id");
    }

    @Test
    void outlivesHistoryAndStillMindsWhoAsks() {
        String id = cluster.submit(BOB);
        cluster.end(id, 0);
        cluster.pass(Duration.ofDays(29));

        assertThat(trace(id, "S")).endsWith("Job finished", "Job removed from history");
        cluster.manage(Verb.SET, ObjectKind.SERVER, "", "query_other_jobs=false");
        assertThatThrownBy(() -> trace(id, "S")).hasMessageStartingWith("Unauthorized Request");
        assertThatThrownBy(() -> trace("99", "S")).hasMessage("Unknown Job Id 99");
    }

    @Test
    void namesNoResourceThatIsHiddenFromTheCaller() {
        cluster.manage(Verb.CREATE, ObjectKind.RESOURCE, "secret", "type=long", "flag=nhi");
        cluster.manage(Verb.SET, ObjectKind.NODE, "n1", "resources_available.secret=1");
        cluster.manage(Verb.SET, ObjectKind.SERVER, "", "default_chunk.secret=1");
        cluster.manage(Verb.SET, ObjectKind.SCHED, "default", "strict_ordering=true");
        String first = cluster.submit(ALICE);
        String second = cluster.submit(ALICE);
        cluster.pass(Duration.ofMinutes(1));
        cluster.end(first, 0);

        assertThat(cluster.model.trace(second, ROOT, cluster).toString()).contains("resource: secret", "secret=1");
        assertThat(cluster.model.trace(second, ALICE, cluster).toString())
                .contains("resource: (hidden)", "Job Run", "top job")
                .doesNotContain("secret");
    }

    private List<String> trace(String id, String source) {
        return cluster.model.trace(id, ALICE, cluster).stream()
                .filter(line -> line.source().equals(source))
                .map(TraceLine::text)
                .toList();
    }
}
