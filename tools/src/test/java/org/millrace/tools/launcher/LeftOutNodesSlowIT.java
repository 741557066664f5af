package org.millrace.tools.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.tools.cluster.TestCluster;

class LeftOutNodesSlowIT {
    /** The machine's own node joined first, so it would be filled first. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aNodeThatAStartLeavesOutGetsNoJob(int servers, @TempDir Path folder) {
        try (TestCluster cluster = new TestCluster(folder)) {
            cluster.up("--name head");
            String leftOut = cluster.output("pbsnodes -a | sed -n 1p");
            cluster.down();

            cluster.up("--nodes 1 --servers " + servers);

            assertThat(cluster.output("pbsnodes -l")).startsWith(leftOut).contains("down");
            String job = cluster.output("qsub -W block=true -- /bin/true");
            assertThat(cluster.output("qstat -xf " + job)).contains("exec_vnode = (n1:", "run_count = 1");
        }
    }
}
