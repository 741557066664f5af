package org.millrace.tools.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.millrace.model.job.JobId;

class StageTimesTest {
    @Test
    void stagesMayBeHeardOutOfOrderAndAnUnfinishedJobCountsForNothing() {
        StageTimes times = new StageTimes(Workload.SUBMISSIONS.stages());
        times.note(JobId.of(1), Stage.STORED, Instant.ofEpochMilli(30));
        times.note(JobId.of(2), Stage.STORED, Instant.ofEpochMilli(900));
        times.note(JobId.of(1), Stage.ADMITTED, Instant.ofEpochMilli(10));
        times.note(JobId.of(1), Stage.SENT, Instant.ofEpochMilli(0));

        assertThat(times.latencies().entrySet())
                .extracting(
                        Map.Entry::getKey, step -> Math.round(step.getValue().maxMillis()))
                .containsExactly(
                        tuple("sent to admitted", 10L), tuple("admitted to stored", 20L), tuple("sent to stored", 30L));
    }
}
