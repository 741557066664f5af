package org.millrace.tools.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.millrace.ifl.ClusterHome;

/** The tests share one cluster, in which sched s1 serves P1 with n3, n4 and the queue q1. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PartitionsIT {
    private static final String SLEEP = " -- /bin/sleep 600";

    private static TestCluster cluster;

    @BeforeAll
    static void split(@TempDir Path folder) {
        cluster = new TestCluster(folder);
        cluster.up("--name head --nodes 4 --ncpus 4 --mem 8gb");
        cluster.output("qmgr -c 'create sched s1 partition=P1,scheduling=true'");
        cluster.output("qmgr -c 'set node n3,n4 partition=P1'");
        cluster.output("qmgr -c 'create queue q1 queue_type=e,enabled=t,started=t,partition=P1'");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @AfterEach
    void endAllJobs() {
        cluster.output("qselect | xargs -r qdel");
        cluster.await("test -z \"$(qselect)\"");
    }

    @Test
    @Order(1)
    @Tag("slow")
    void partitionsKeepTheirJobsApartAcrossACrash() {
        List<String> jobs = Stream.of("q1", "q1", "q1", "workq", "workq", "workq")
                .map(queue -> cluster.output("qsub -q " + queue + " -l ncpus=4" + SLEEP))
                .toList();
        cluster.await("test $(qselect -s R | wc -l) = 4");
        assertThat(jobs).map(PartitionsIT::hostOf).containsExactly("n3", "n4", "", "n1", "n2", "");

        cluster.kill();
        cluster.up();

        assertThat(cluster.run("qmgr -c 'unset node n3 partition'").err()).contains("Node is busy", "15227");
        cluster.output("qdel " + jobs.get(0));
        cluster.awaitState(jobs.get(2), "R");
        assertThat(jobs.subList(1, 6)).map(PartitionsIT::hostOf).containsExactly("n4", "n3", "n1", "n2", "");
        cluster.await("grep -h ';[SE];" + jobs.get(0) + ";.* partition=P1 ' -r "
                + new ClusterHome(cluster.home()).accounting() + " | wc -l | grep -qx 2");
    }

    @Test
    @Order(2)
    void aHundredThousandWaitingJobsHoldUpNoOtherPartition() {
        cluster.output("qmgr -c 'set server max_array_size=100000'");
        String array = cluster.output("qsub -q q1 -J 1-100000 -l ncpus=4" + SLEEP);

        cluster.awaitState(cluster.output("qsub -- /bin/true"), "F");

        cluster.await("qstat -fw '" + array + "' | grep -q 'Queued:99998 Running:2'");
    }

    private static String hostOf(String job) {
        return cluster.output("qstat -f " + job + " | sed -n 's|.*exec_host = \\([^/]*\\).*|\\1|p'");
    }
}
