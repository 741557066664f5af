package org.millrace.tools.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.TestCluster;

class JobShardsSlowIT {
    @Test
    void aClusterKeepsTheNumberOfJobShardsThatItWasMadeWith(@TempDir Path folder) {
        try (TestCluster cluster = new TestCluster(folder)) {
            cluster.up("--name head --job-shards 3");
            cluster.output("for n in $(seq 26); do qsub -h -- /bin/true || exit; done");
            cluster.down();

            assertThat(cluster.run("millrace up --job-shards 4").err()).contains("has 3 job shards");
            cluster.output("millrace up");

            assertThat(cluster.output("qstat -Bf")).contains("job_shards = 3");
            assertThat(cluster.output("millrace shards | awk '{print $3}'").lines())
                    .containsExactly("10", "8", "8");
            cluster.output("qrls 25.head");
            cluster.awaitState("25.head", "F");
            assertThat(cluster.output("millrace replay --verify")).contains("all 9 stores");
        }
    }
}
