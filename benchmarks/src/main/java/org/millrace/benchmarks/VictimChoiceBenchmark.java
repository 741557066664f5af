package org.millrace.benchmarks;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.job.JobId;
import org.millrace.model.preemption.ReleaseList;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.suspension.Cause;
import org.millrace.schemas.suspension.PauseCommand;
import org.millrace.schemas.suspension.Victim;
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
 * The step in which a scheduler with 10,000 running jobs is offered an urgent one, and names its victims. The jobs' ages
 * are scattered over the nodes, so the newest do not free a node between them. With no victims, the urgent job needs memory
 * that suspension would not free, which shows only once every job has been considered.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgs = {"-Xmx1g", "-XX:+UseParallelGC"})
@Warmup(iterations = 8, time = 1)
@Measurement(iterations = 5, time = 1)
public class VictimChoiceBenchmark {
    @Param({"0", "16", "256"})
    public int victims;

    private BareScheduler scheduler;
    private JobId urgent;
    private int suspensions;

    @Setup
    public void fullCluster() {
        scheduler = new BareScheduler();
        scheduler.configure(ObjectKind.SERVER, "head", Map.of("scheduling", "True", ReleaseList.ATTRIBUTE, "ncpus"));
        scheduler.configure(
                ObjectKind.QUEUE, "fast", Map.of("queue_type", "Execution", "started", "True", "Priority", "200"));
        scheduler.submit(BareScheduler.CPUS);
        scheduler.replaceAll(new Random(1));
        scheduler.requireFull();
    }

    @Benchmark
    public void chooseVictims() {
        urgent = scheduler.submitTo("fast", victims == 0 ? "1:ncpus=4:mem=8gb" : victims / 4 + ":ncpus=4");
    }

    /** Plays the job shards: the victims stop, and the urgent job starts and ends, so that they resume. */
    @TearDown(Level.Invocation)
    public void restore() {
        List<Victim> chosen = scheduler.takeVictims();
        if (chosen.size() != victims) {
            throw new IllegalStateException(chosen.size() + " victims were chosen, not " + victims);
        }
        suspensions++;
        for (Victim victim : chosen) {
            scheduler.send(
                    new PauseCommand.NoteSuspended(victim.allocation(), suspensions, Cause.PREEMPTION, List.of("mem")));
        }
        if (chosen.isEmpty()) {
            scheduler.send(new SchedulerCommand.Withdraw(urgent));
        } else {
            scheduler.endNewest();
        }
        scheduler.requireFull();
    }
}
