package org.millrace.tools.durability;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.TestCluster;

/** All that a server keeps on its own disk is a copy of what is in Kafka. */
class ErasedStoresIT {
    @TempDir
    Path folder;

    @Test
    @Tag("slow")
    void aRestartWithNoLocalStoresShowsTheSameJobsAndGoesOn() {
        try (TestCluster cluster = TestCluster.upIn(folder)) {
            cluster.output("qmgr -c 'create queue parked queue_type=e,enabled=t,started=f'");
            String held = cluster.output("echo 'echo $WORD' | qsub -h -v WORD=kept -o held.out");
            cluster.output("qsub -W depend=afterok:" + held + " -o chained.out -- /bin/echo chained");
            cluster.output("qsub -q parked -J 1-3 -- /bin/true");
            cluster.output("qsub -l select=1:ncpus=99 -- /bin/true");
            cluster.awaitState(cluster.output("echo 'exit 3' | qsub"), "F");
            cluster.awaitState(cluster.output("qsub -J 1-3 -- /bin/true"), "F");
            cluster.output("qdel " + cluster.output("qsub -h -- /bin/true"));
            String accounting = cluster.home() + "/server_priv/accounting";
            String everything = "qstat -xft; qmgr -c 'print server'; cat " + accounting + "/2* | sort";
            String before = cluster.output(everything);

            cluster.down();
            cluster.output("rm -r " + cluster.home() + "/stores " + accounting);
            cluster.up();

            assertThat(before).contains("Exit_status = 3", "WORD=kept", "Can Never Run", ";E;");
            assertThat(cluster.output(everything)).isEqualTo(before);
            cluster.output("qrls " + held);
            cluster.await("test -e chained.out");
            assertThat(cluster.output("cat held.out chained.out")).isEqualTo("kept\nchained");
        }
    }
}
