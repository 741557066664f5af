package org.millrace.tools.durability;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.TestCluster;

/** Jobs whose events have all been trimmed are the same after a crash, on erased stores, and after a rebuild. */
class TrimmingSlowIT {
    private static final String EVERYTHING =
            "qstat -xft | grep -v -e resources_used -e eligible_time; qmgr -c 'print server'";

    @TempDir
    Path folder;

    @Test
    void aSnapshotStandsInForTheEventsBeforeIt() {
        try (TestCluster cluster = TestCluster.upIn(folder)) {
            cluster.output("qmgr -c 'create queue parked queue_type=e,enabled=t,started=f'");
            String held = cluster.output("echo 'echo $WORD' | qsub -h -v WORD=kept -o held.out");
            cluster.output("qsub -W depend=afterok:" + held + " -o chained.out -- /bin/echo chained");
            cluster.output("qsub -q parked -J 1-3 -- /bin/true");
            String running = cluster.output("echo 'until [ -e " + folder + "/go ]; do sleep 1; done' | qsub");
            cluster.awaitState(running, "R");
            cluster.awaitState(cluster.output("echo 'exit 3' | qsub -J 1-3"), "F");
            Instant early = Instant.now();
            trimAllSoFar(cluster);
            String before = cluster.output(EVERYTHING);
            String accounting = "cat " + cluster.home() + "/server_priv/accounting/2* | sort";
            String accounted = cluster.output(accounting);
            Instant late = Instant.now();

            assertThat(cluster.run("qstat --at " + early).err()).contains("event_history_duration");
            assertThat(cluster.output("millrace events --type Created")).isEmpty();
            assertThat(cluster.output("millrace replay --verify")).contains("since the snapshot of");

            cluster.kill();
            cluster.up();
            assertThat(cluster.output(EVERYTHING)).isEqualTo(before);

            cluster.down();
            cluster.output("rm -r " + cluster.home() + "/stores; millrace replay --rebuild all");
            cluster.up();
            assertThat(cluster.output(EVERYTHING)).isEqualTo(before);
            assertThat(cluster.output(accounting)).isEqualTo(accounted);

            cluster.output("touch go; qrls " + held);
            cluster.awaitState(running, "F");
            cluster.await("test -e chained.out");
            assertThat(cluster.output("cat held.out chained.out")).isEqualTo("kept\nchained");
            assertThat(cluster.output("qstat -f --at " + late + " " + held)).contains("job_state = H");
            assertThat(cluster.output("millrace replay --verify")).startsWith("Verified");
        }
    }

    private static void trimAllSoFar(TestCluster cluster) {
        Instant now = Instant.now();
        cluster.output("qmgr -c 'set server event_history_duration = 60'");
        Awaitility.await()
                .atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofSeconds(3))
                .until(() -> cluster.run("qstat -B --at " + now).status() != 0);
        cluster.output("qmgr -c 'unset server event_history_duration'");
    }
}
