package org.millrace.benchmarks;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time for one job when it has so many alternatives, of which only the last fits. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(
        value = 1,
        jvmArgs = {"-Xmx1g", "-XX:+UseParallelGC"})
@Warmup(iterations = 8, time = 1)
@Measurement(iterations = 5, time = 1)
public class AlternativesBenchmark {
    private static final int WAITING = 10_000;

    @Param({"1", "4", "16", "64"})
    public int alternatives;

    @State(Scope.Thread)
    public static class IdleCluster {
        private BareScheduler scheduler;

        @Setup(Level.Invocation)
        public void empty(AlternativesBenchmark jobs) {
            scheduler = new BareScheduler();
            scheduler.setAlternatives(jobs.alternatives);
        }
    }

    @State(Scope.Thread)
    public static class FullCluster {
        private BareScheduler scheduler;

        @Setup
        public void fill(AlternativesBenchmark jobs) {
            scheduler = new BareScheduler();
            scheduler.submit(BareScheduler.CPUS);
            scheduler.setAlternatives(jobs.alternatives);
            scheduler.submit(WAITING);
        }
    }

    @Benchmark
    @OperationsPerInvocation(BareScheduler.CPUS)
    public void placeJobs(IdleCluster cluster) {
        cluster.scheduler.submit(BareScheduler.CPUS);
        cluster.scheduler.requireFull();
    }

    @Benchmark
    public void endOneJob(FullCluster cluster) {
        cluster.scheduler.endOldest();
        cluster.scheduler.submit(1);
        cluster.scheduler.requireFull();
    }
}
