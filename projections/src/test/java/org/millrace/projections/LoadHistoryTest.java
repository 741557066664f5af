package org.millrace.projections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.projections.MemoryCluster.ALICE;
import static org.millrace.projections.MemoryCluster.START;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.millrace.projections.series.LoadSeries;
import org.millrace.projections.series.Measure;
import org.millrace.projections.series.Resolution;

class LoadHistoryTest {
    private final MemoryCluster cluster = new MemoryCluster();

    @Test
    void followsAJobThroughItsRun() {
        cluster.pass(Duration.ofSeconds(5));
        String job = cluster.submit(ALICE, "-l ncpus=4");
        cluster.pass(Duration.ofMillis(7500));
        cluster.end(job, 0);
        cluster.pass(Duration.ofSeconds(9));

        LoadSeries series = since(START);

        assertThat(series.start()).isEqualTo(START);
        assertThat(series.step()).isEqualTo(Duration.ofSeconds(5));
        assertThat(series.partitions().get(0).means())
                .containsEntry(Measure.NCPUS_UP, new double[] {8, 8, 8, 8})
                .containsEntry(Measure.NCPUS_ASSIGNED, new double[] {0, 4, 2, 0})
                .containsEntry(Measure.RUNNING, new double[] {0, 1, 0.5, 0});
    }

    @Test
    void countsAnArrayByItsSubjobs() {
        cluster.submit(ALICE, "array_indices_submitted=1-10", "-l ncpus=2");
        cluster.submit(ALICE, "array_indices_submitted=1-3", "Hold_Types=u");

        assertThat(since(START).partitions().get(0).levels())
                .containsEntry(Measure.RUNNING, 4L)
                .containsEntry(Measure.QUEUED, 6L)
                .containsEntry(Measure.HELD, 3L)
                .containsEntry(Measure.NCPUS_ASSIGNED, 8L);
    }

    @Test
    void givesNoMoreStepsThanAreKept() {
        LoadSeries series = since(Instant.EPOCH);

        assertThat(series.step()).isEqualTo(Duration.ofDays(1));
        assertThat(series.partitions().get(0).means().get(Measure.NCPUS_UP))
                .hasSize(Resolution.STEPS_KEPT)
                .containsOnly(0);
    }

    private LoadSeries since(Instant from) {
        return cluster.model.load(from, cluster.now());
    }
}
