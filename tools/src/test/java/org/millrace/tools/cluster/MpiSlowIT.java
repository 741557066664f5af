package org.millrace.tools.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Debian's MPICH, as the manual sets it up. It listens on every address, so the cluster has a network of its own. */
class MpiSlowIT {
    private static final Path EXAMPLES = Shell.CHECKOUT.resolve("examples");

    @Test
    void ranksRunAsTasksOnTwoNodes(@TempDir Path folder) {
        Shell bare = Shell.in(folder, folder);
        assumeTrue(
                bare.run("command -v mpicc.mpich mpiexec.mpich").status() == 0,
                "mpich and libmpich-dev are not installed");
        assumeTrue(
                bare.run("unshare --net /usr/sbin/ip link set lo up").status() == 0, "a network namespace needs root");
        try (TestCluster cluster = new TestCluster(folder)) {
            cluster.output(
                    "unshare --net sh -c '/usr/sbin/ip link set lo up && millrace up --name head --nodes 2 --ncpus 2'");
            cluster.output("mpicc.mpich -o mpi_sum " + EXAMPLES.resolve("mpi_sum.c"));

            String job = cluster.output("qsub -W block=true -o out -F '-localhost 127.0.0.1 ./mpi_sum' "
                    + EXAMPLES.resolve("mpich.sh") + " || cat out");

            assertThat(cluster.output("cat out")).isEqualTo("4 ranks add up to 6");
            assertThat(cluster.output("tracejob " + job)).contains("Job to run tasks on n2", "No process left on n2");
        }
    }
}
