package org.millrace.projections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.projections.MemoryCluster.ALICE;
import static org.millrace.projections.MemoryCluster.ROOT;
import static org.millrace.projections.MemoryCluster.pairs;
import static org.millrace.projections.MemoryCluster.ref;
import static org.millrace.projections.MemoryCluster.subjob;

import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsError;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.schemas.job.JobCommand;

class ArrayStatusTest {
    private static final Query EXPANDED = Query.all(ObjectKind.JOB).with(Query.Option.SUBJOBS);

    private final MemoryCluster cluster = new MemoryCluster();

    @Test
    void subjobsFollowTheirArrayInEveryState() {
        String array = cluster.submit(ALICE, "array_indices_submitted=1-6", "-l ncpus=4");
        cluster.end(subjob(array, 1), 0);
        cluster.delete(subjob(array, 5));

        assertThat(states(EXPANDED)).isEqualTo("BXRRQXQ");
        assertThat(cluster.job("" + ref(array).number()))
                .containsAllEntriesOf(pairs(
                        "array=True",
                        "array_indices_remaining=4,6",
                        "array_state_count=Queued:2 Running:2 Exiting:0 Expired:2"));
        assertThat(cluster.job(subjob(array, 2)))
                .containsAllEntriesOf(pairs("array_id=" + array, "array_index=2", "exec_host=n2/0*4"))
                .doesNotContainKeys("array", "array_indices_submitted");
        assertThat(cluster.job(subjob(array, 2)).get("Output_Path")).endsWith(".2");
        assertThat(cluster.heard).contains("job " + array, "job " + subjob(array, 1));
    }

    @Test
    void historyKeepsEachSubjobsOwnEnd() {
        String array = cluster.submit(ALICE, "array_indices_submitted=0-20:5", "-l ncpus=4");
        cluster.delete(array);
        cluster.end(subjob(array, 0), 271);
        cluster.end(subjob(array, 5), 0);

        assertThat(states(EXPANDED.with(Query.Option.HISTORY))).isEqualTo("FFFFFF");
        assertThat(cluster.job(array)).containsEntry("array_indices_remaining", "-");
        assertThat(cluster.job(subjob(array, 0))).containsEntry("Exit_status", "271");
        assertThat(cluster.job(subjob(array, 15)))
                .doesNotContainKey("Exit_status")
                .containsEntry("substate", "91");
    }

    @Test
    void aRequeuedSubjobRemainsAgain() {
        String array = cluster.submit(ALICE, "array_indices_submitted=1-4", "-l ncpus=4");
        cluster.manage(Verb.SET, ObjectKind.SERVER, "", "scheduling=false");
        cluster.ask(ROOT, new JobCommand.Rerun(ref(subjob(array, 2)), true));

        assertThat(cluster.job(array)).containsEntry("array_indices_remaining", "2-4");
    }

    @Test
    void aRangeNamesOnlyTheSubjobsThatExist() {
        String array = cluster.submit(ALICE, "array_indices_submitted=1-9:4", "Hold_Types=u");

        Listing listing = cluster.model.query(
                Query.all(ObjectKind.JOB).named(List.of(subjob(array, "2-999999999"), subjob(array, 2))), ALICE);

        assertThat(listing.found()).extracting(Status::name).containsExactly(subjob(array, 5), subjob(array, 9));
        assertThat(listing.missing()).containsExactly(new Listing.Missing(subjob(array, 2), PbsError.UNKNOWN_JOB));
    }

    @Test
    void aMillionSubjobsAreMadeOnlyAsTheyAreRead() {
        String array = cluster.submit(ALICE, "array_indices_submitted=1-1000000");
        cluster.end(subjob(array, 1), 0);

        Iterator<Status> listing = cluster.model
                .query(EXPANDED.showing(List.of("owning_server_info")), ALICE)
                .found()
                .iterator();

        assertThat(List.of(listing.next().name(), listing.next().name())).containsExactly(array, subjob(array, 1));
        assertThat(cluster.ownerLookUps).isEqualTo(2);
        assertThat(cluster.job(subjob(array, 1_000_000))).containsEntry("job_state", "Q");
    }

    private String states(Query query) {
        return cluster.list(query, ALICE).stream()
                .map(status -> status.get("job_state").orElseThrow())
                .collect(Collectors.joining());
    }
}
