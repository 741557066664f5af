package org.millrace.benchmarks;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * By how much 100 provisioning resources slow the placement of jobs that name none. Two schedulers take the same jobs by
 * turns, since two separate runs differ by more than is to be measured. The figure is {@code percentOfPlainTime},
 * where 100 means no slower.
 */
@State(Scope.Thread)
@Fork(
        value = 1,
        jvmArgs = {"-Xmx1g", "-XX:+UseParallelGC"})
@Warmup(iterations = 1, time = 10)
@Measurement(iterations = 1, time = 20)
public class ProvisioningResourcesBenchmark {
    private static final int RESOURCES = 100;
    private static final int JOBS_A_TURN = 100;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    /** How many of the resources each node lists, and has a value of. */
    @Param({"0", "10"})
    public int onEachNode;

    private BareScheduler plain;
    private BareScheduler provisioning;

    /** The processor time that each scheduler has taken. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Costs {
        private long plainNanos;
        private long provisioningNanos;

        @Setup(Level.Iteration)
        public void clear() {
            plainNanos = 0;
            provisioningNanos = 0;
        }

        public double percentOfPlainTime() {
            return 100.0 * provisioningNanos / plainNanos;
        }
    }

    @Setup(Level.Invocation)
    public void emptyClusters() {
        plain = new BareScheduler();
        provisioning = new BareScheduler(RESOURCES, onEachNode);
    }

    @Benchmark
    public void placeJobs(Costs costs) {
        for (int turn = 0; turn < BareScheduler.CPUS / JOBS_A_TURN; turn += 2) {
            costs.plainNanos += turnOf(plain);
            costs.provisioningNanos += turnOf(provisioning) + turnOf(provisioning);
            costs.plainNanos += turnOf(plain);
        }
        plain.requireFull();
        provisioning.requireFull();
    }

    private static long turnOf(BareScheduler scheduler) {
        long before = THREADS.getCurrentThreadCpuTime();
        scheduler.submit(JOBS_A_TURN);
        return THREADS.getCurrentThreadCpuTime() - before;
    }
}
