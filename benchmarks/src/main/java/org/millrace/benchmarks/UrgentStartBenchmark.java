package org.millrace.benchmarks;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The time from typing {@code qsub} to the first line of an urgent job's script, on a real cluster of four nodes whose 16
 * CPUs all have jobs that must be suspended first.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgs = "-Xmx128m")
@Warmup(iterations = 3)
@Measurement(iterations = 15)
public class UrgentStartBenchmark {
    private static final int VICTIMS = 16;

    private LocalCluster cluster;

    @Setup
    public void fullCluster() throws IOException {
        cluster = new LocalCluster();
        cluster.run("millrace up --nodes 4 --ncpus 4 --mem 8gb");
        cluster.run("qmgr -c 'set server restrict_res_to_release_on_suspend=ncpus'");
        cluster.run("qmgr -c 'create queue fast queue_type=e,enabled=t,started=t,priority=200'");
        for (int job = 0; job < VICTIMS; job++) {
            cluster.run("qsub -l select=1:ncpus=1:mem=1gb -- /bin/sleep 3600");
        }
        cluster.run("mkfifo started; echo 'echo > \"$PBS_O_WORKDIR/started\"; exec sleep 3600' > urgent.sh");
        awaitAllRunning();
    }

    @Benchmark
    public void startUrgentJob() throws IOException {
        cluster.run("qsub -q fast -l select=4:ncpus=4 urgent.sh && timeout 60 cat started");
    }

    @TearDown(Level.Iteration)
    public void letVictimsResume() throws IOException {
        cluster.run("test $(qselect -s S | wc -l) = " + VICTIMS + " && qdel $(qselect -q fast)");
        awaitAllRunning();
    }

    @TearDown
    public void stop() throws IOException {
        cluster.close();
    }

    /** The shown state changes before the agents have woken the processes, so those are asked too. */
    private void awaitAllRunning() throws IOException {
        cluster.await(
                "test $(qstat -f | sed -n 's/.*session_id = //p' | xargs -I @ cat /proc/@/stat | grep -c ') S ') = "
                        + VICTIMS);
    }
}
