package org.millrace.tools.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.millrace.ifl.http.Protocol;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

@Command(
        name = "bench",
        description = {
            "Measure a throwaway cluster: rates, latencies, and where the time goes.",
            "Jobs pass the real gateway, broker and streams, and every answer waits for the disk."
                    + " The exit status is 0 only if each job ran once. No other cluster is touched."
        },
        sortOptions = false,
        footer = {
            "%nExample:",
            "  millrace bench",
            "  millrace bench jobs --real-agents --in-flight 4",
            "  millrace bench jobs --rate 200 --duration 1h --set job_history_duration=60",
            "  millrace bench submissions --jobs 1000000 --nodes 10000 --keep big --stay"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class BenchCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @Spec
    CommandSpec spec;

    @Mixin
    BenchOptions options;

    @Override
    public Integer call() throws IOException, InterruptedException {
        BenchCluster cluster = startCluster();
        Trial trial = new Trial(
                new Submitter(cluster.pbs(), cluster.nodes().script()),
                cluster.nodes(),
                PATIENCE.plus(options.runTime()),
                this::progress);
        cluster.running().server().listen(trial);
        for (Workload workload : options.workloads()) {
            Result result = measure(cluster, trial, workload);
            print(result);
            if (!result.faults().isEmpty()) {
                return 1;
            }
        }
        if (options.stay) {
            progress(
                    "The cluster stays up, with MILLRACE_HOME=" + cluster.home().root());
            cluster.running().awaitStop();
        }
        return 0;
    }

    private BenchCluster startCluster() throws IOException {
        try {
            options.check();
            return BenchCluster.start(options, this::progress);
        } catch (TypeConversionException | IllegalArgumentException badValue) {
            throw new ParameterException(spec.commandLine(), badValue.getMessage());
        }
    }

    /** The warm-up's result if that has gone wrong. */
    private Result measure(BenchCluster cluster, Trial trial, Workload workload)
            throws IOException, InterruptedException {
        if (options.warmUp() > 0) {
            progress("Warming up for " + workload);
            Result warmUp = trial.run(workload, options.load().warmingUp(options.warmUp()));
            if (!warmUp.faults().isEmpty()) {
                return warmUp;
            }
        }
        progress("Measuring " + workload);
        String otherUser = options.bystander;
        if (otherUser == null) {
            return trial.run(workload, options.load());
        }
        try (Bystander bystander = new Bystander(cluster.connectAs(otherUser))) {
            return trial.run(workload, options.load()).with("another user's qsub", bystander.finish());
        }
    }

    private void print(Result result) throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        if (options.json) {
            out.println(Protocol.JSON.writeValueAsString(result));
        } else {
            result.print(out);
        }
    }

    private void progress(String step) {
        spec.commandLine().getErr().println(step);
    }
}
