package org.millrace.benchmarks;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** On a full cluster one job ends and the next starts. A new one is offered, so that the number waiting stays. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(
        value = 1,
        jvmArgs = {"-Xmx1g", "-XX:+UseParallelGC"})
@Warmup(iterations = 8, time = 1)
@Measurement(iterations = 5, time = 1)
public class JobEndBenchmark {
    @Param({"10000", "100000"})
    public int waiting;

    @Param({"false", "true"})
    public boolean backfill;

    private BareScheduler scheduler;

    @Setup
    public void fullCluster() {
        scheduler = new BareScheduler();
        scheduler.submit(BareScheduler.CPUS + waiting);
        scheduler.setBackfill(backfill);
    }

    @Benchmark
    public void endOneJob() {
        scheduler.endOldest();
        scheduler.submit(1);
        scheduler.requireFull();
    }
}
