package org.millrace.tools.pbs.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.millrace.model.status.TraceLine;

class TracejobTest {
    private final FakeCluster cluster = new FakeCluster();

    @BeforeEach
    void giveAJobAHistory() {
        cluster.traces.put(
                "7",
                List.of(
                        new TraceLine(
                                Instant.parse("2026-12-20T08:00:00Z"), "S", "Job Queued at request of alice@head"),
                        new TraceLine(Instant.parse("2026-12-25T09:30:00.250Z"), "L", "Job run")));
    }

    @Test
    void tellsEachKnownJobsStory() {
        assertThat(cluster.run("tracejob", "8", "7"))
                .isEqualTo(new FakeCluster.Result(153, """

                Job: 7.head

                12/20/2026 08:00:00  S    Job Queued at request of alice@head
                12/25/2026 09:30:00  L    Job run
                """, "tracejob: Couldn't find Job Id 8.head\n"));
    }

    @Test
    void optionsNarrowAndShapeIt() {
        assertThat(cluster.run("tracejob", "-n", "2", "-v", "7").out())
                .contains("09:30:00.250")
                .doesNotContain("Queued");
        assertThat(cluster.run("tracejob", "-l", "-w", "50", "7").out())
                .endsWith("Job Queued at request of\n" + " ".repeat(26) + "alice@head\n");
    }
}
