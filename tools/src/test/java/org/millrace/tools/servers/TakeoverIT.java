package org.millrace.tools.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.TestCluster;

/** The smallest failover, which every build can afford. */
class TakeoverIT {
    @Test
    void workGoesOnWhenTheAdmissionOwnerIsKilled(@TempDir Path folder) {
        try (TestCluster cluster = new TestCluster(folder)) {
            cluster.up("--name head --servers 2 --nodes 1 --ncpus 2 --mem 1gb");
            String script =
                    "echo ran >> %1$s/ran; until [ -e %1$s/gate ]; do sleep 0.2; done; exit 3".formatted(folder);
            String old = cluster.output("qsub -- /bin/sh -c '" + script + "'");
            cluster.await("test -e ran");
            String victim = cluster.output("qstat -Bf | sed -n 's/.*admission_owner = //p'");

            cluster.output("kill -KILL $(millrace status | awk '$2 == \"" + victim + "\" { print $3 }'); touch gate");

            assertThat(cluster.output("qsub -W block=true -- /bin/true")).isEqualTo("1.head");
            cluster.awaitState(old, "F");
            assertThat(cluster.output("qstat -xf " + old))
                    .contains("Exit_status = 3", "run_count = 1", "owning_server_info = ")
                    .doesNotContain("owning_server_info = " + victim);
            assertThat(cluster.output("cat ran")).isEqualTo("ran");
        }
    }
}
