package org.millrace.tools.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.TestCluster;

class RollingRestartSlowIT {
    private static final String LONG_JOB = "echo 'cd $PBS_O_WORKDIR; echo $PBS_JOBID >> long.starts; "
            + "until [ -e enough ]; do sleep 0.5; done; exit 7' | qsub -N long -l select=1:host=n$n";
    private static final String SHORT_JOB = "echo 'echo $PBS_JOBID >> $PBS_O_WORKDIR/short.starts' | qsub -N short";

    @Test
    void everyServerAndAgentRestartsInTurnAndNoJobOrRequestNotices(@TempDir Path folder) {
        try (ThreeServers servers = new ThreeServers(folder)) {
            TestCluster cluster = servers.cluster;
            List<String> longJobs = lines(cluster.output("for n in 1 2 3 4; do " + LONG_JOB + "; done"));
            servers.awaitCount("cat long.starts", 4);
            Shell.Running submitter =
                    cluster.shell().start("until [ -e enough ]; do " + SHORT_JOB + " || exit; sleep 1; done");
            try {
                servers.instances().forEach(server -> restart(servers, server));
                cluster.output("for n in 1 2 3 4; do millrace agent restart n$n || exit; done");
                assertThat(lines(cluster.output("qselect -N long -s R"))).isEqualTo(longJobs);
            } finally {
                cluster.output("touch enough");
            }

            Shell.Result submitted = submitter.finish();
            servers.awaitCount("qselect", 0);
            assertThat(submitted.err()).isEmpty();
            assertThat(lines(cluster.output("cat short.starts")))
                    .containsExactlyInAnyOrderElementsOf(lines(submitted.out()));
            assertThat(lines(cluster.output("cat long.starts"))).containsExactlyInAnyOrderElementsOf(longJobs);
            assertThat(servers.attributes("qstat -xf " + String.join(" ", longJobs), "Exit_status"))
                    .containsExactly("7", "7", "7", "7");
            assertThat(servers.attributes("qstat -xf", "run_count")).containsOnly("1");
        }
    }

    private static void restart(ThreeServers servers, String server) {
        long pid = servers.pidOf(server);
        servers.cluster.output("kill -TERM " + pid);
        servers.cluster.await("test $(ls /proc/" + pid + "/task | wc -l) -le 1");
        servers.cluster.up();
        await().atMost(Duration.ofMinutes(1)).until(() -> servers.instances().size() == 3);
        assertThat(servers.pidOf(server)).isNotEqualTo(pid);
    }

    private static List<String> lines(String text) {
        return text.lines().toList();
    }
}
