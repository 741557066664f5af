package org.millrace.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The time from SIGKILL of one of three servers to the first line of a job that is submitted just after it. Another user
 * submits all the while, and the run fails if one of those submissions fails, is lost or is doubled.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgs = "-Xmx128m")
@Warmup(iterations = 0)
@Measurement(iterations = 9)
public class FailoverBenchmark {
    private static final String SUBMITTER =
            "while [ -e busy ]; do qsub -h -N steady -- /bin/true || echo failed; sleep 0.1; done; touch idle";

    public enum Victim {
        /** No job can be submitted until its work has moved. */
        ADMISSION_OWNER,
        /** Whatever it holds. */
        EACH_IN_TURN
    }

    @Param
    public Victim victim;

    private LocalCluster cluster;
    private int kills;
    private String pid;

    @Setup
    public void threeServers() throws IOException {
        cluster = new LocalCluster();
        cluster.run("millrace up --servers 3 --nodes 1 --ncpus 4 --mem 8gb");
        cluster.run("mkfifo started; echo 'echo > \"$PBS_O_WORKDIR/started\"' > new.sh");
        cluster.run("qsub new.sh && timeout 60 cat started");
    }

    @Setup(Level.Iteration)
    public void chooseVictim() throws IOException {
        if (kills > 0) {
            cluster.run("millrace up");
        }
        cluster.await("test $(millrace shards | awk '{ print $2 }' | sort -u | wc -l) = 3");
        List<String> status = cluster.run("millrace status").lines().toList();
        cluster.run("touch busy; rm -f idle; (" + SUBMITTER + ") > submitted 2>&1 &");
        cluster.await("test $(wc -l < submitted) -ge 5");
        String id = victim == Victim.ADMISSION_OWNER
                ? serverAttribute("admission_owner")
                : serverAttribute("server_instances").split(",")[kills % 3];
        pid = status.stream()
                .map(line -> line.split(" +"))
                .filter(row -> row.length == 3 && row[1].equals(id))
                .findFirst()
                .orElseThrow()[2];
        kills++;
    }

    @Benchmark
    public void startJobAfterKill() throws IOException {
        cluster.run("kill -KILL " + pid + " && qsub new.sh && timeout 120 cat started");
    }

    @TearDown(Level.Iteration)
    public void checkSubmissions() throws IOException {
        cluster.run("rm busy");
        cluster.await("test -e idle");
        cluster.run("qselect -N steady | diff submitted - && xargs qdel < submitted");
    }

    @TearDown
    public void stop() {
        cluster.close();
    }

    private String serverAttribute(String name) throws IOException {
        return cluster.run("qstat -Bfw | sed -n 's/^ *" + name + " = //p'");
    }
}
