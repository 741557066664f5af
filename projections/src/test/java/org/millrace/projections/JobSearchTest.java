package org.millrace.projections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.millrace.projections.MemoryCluster.ALICE;
import static org.millrace.projections.MemoryCluster.BOB;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Criterion;
import org.millrace.model.status.Query;
import org.millrace.projections.job.JobCriteria;

class JobSearchTest {
    private final MemoryCluster cluster = new MemoryCluster();
    private final String fit = cluster.submit(ALICE, "Job_Name=Fit-Model", "project=climate");
    private final String sweep = cluster.submit(BOB, "Job_Name=sweep", "array_indices_submitted=1-3", "Hold_Types=u");

    @Test
    void findsPartOfANameOwnerQueueOrProjectInAnyCase() {
        assertThat(found("t-mod")).containsExactly(fit);
        assertThat(found("BOB")).containsExactly(sweep);
        assertThat(found("clim")).containsExactly(fit);
        assertThat(found("workq")).containsExactly(fit, sweep);
    }

    @Test
    void findsAnIdOrAVnodeOnlyInFull() {
        assertThat(found("1")).containsExactly(sweep);
        assertThat(found(sweep)).containsExactly(sweep);
        assertThat(found("10")).isEmpty();
        assertThat(found("n1")).containsExactly(fit);
        assertThat(found("n")).isEmpty();
    }

    @Test
    void everyWordMustMatch() {
        assertThat(found(" workq  alice ")).containsExactly(fit);
        assertThat(found("bob climate")).isEmpty();
        assertThat(found("")).containsExactly(fit, sweep);
        assertThatThrownBy(() -> found("a b c d e f g h i")).hasMessageContaining("search");
    }

    private List<String> found(String words) {
        return cluster.names(Query.all(ObjectKind.JOB).where(Criterion.is(JobCriteria.SEARCH, words)));
    }
}
