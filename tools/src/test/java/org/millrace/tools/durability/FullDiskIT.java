package org.millrace.tools.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.tools.cluster.Shell;
import org.millrace.tools.cluster.TestCluster;

class FullDiskIT {
    @Test
    @Tag("slow")
    void newJobsAreRefusedWhileOldOnesGoOnAndServiceResumes(@TempDir Path folder) {
        TestCluster cluster = new TestCluster(folder);
        assumeTrue(
                cluster.run("mkdir home && mount -t tmpfs -o size=400m,mode=755 tmpfs home")
                                .status()
                        == 0,
                "a small disk can be mounted only by root");
        try (cluster) {
            cluster.up("--name head --nodes 1");
            String accepted = cluster.output("qsub -h -o kept.out -- /bin/echo kept");
            cluster.await("test $(stat -c %s home/broker/ballast) = $((32 << 20))");

            // The last megabyte is for what the broker writes between the two commands.
            cluster.output("fallocate -l $(($(df -B1 --output=avail home | tail -1) - (1 << 20))) home/filler");
            Shell.Result refused = cluster.run("qsub -- /bin/true");
            cluster.await("! test -e home/broker/ballast");
            cluster.output("qrls " + accepted);
            cluster.awaitState(accepted, "F");
            cluster.output("rm home/filler");

            assertThat(refused.status()).isNotZero();
            assertThat(refused.err()).contains("disk is full");
            assertThat(folder.resolve("kept.out")).hasContent("kept");
            cluster.awaitState(cluster.output("qsub -- /bin/true"), "F");
            assertThat(cluster.output("qselect -x").lines()).hasSize(2);
        } finally {
            cluster.output("umount --lazy home");
        }
    }
}
