package org.millrace.tools.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.millrace.model.resource.Durations;
import org.millrace.server.identity.LocalAccounts;
import org.millrace.server.limit.Intake;
import org.millrace.tools.launcher.home.ClusterSettings;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** What {@code millrace bench} is asked for. The defaults depend on whether the agents are real. */
final class BenchOptions {
    private static final int MOST_JOBS = 1_000_000_000;
    private static final int MOST_NODES = 200_000;
    private static final Duration LONGEST = Duration.ofDays(365);

    @Parameters(
            paramLabel = "WORKLOAD",
            description = "jobs (single jobs, run to their end), arrays (of 10,000 subjobs each), or submissions"
                    + " (jobs that are left waiting). Default: all three, in this order.")
    private List<Workload> workloads = new ArrayList<>();

    @Option(names = "--real-agents", description = "Run each job as a process. Default: simulate the agents.")
    boolean realAgents;

    @Option(names = "--nodes", paramLabel = "N", description = "Default: 1000 simulated, or 4 real.")
    private @Nullable Integer nodes;

    @Option(names = "--ncpus", paramLabel = "N", description = "CPUs of each node. A job takes one. Default: 64.")
    int ncpus = 64;

    @Option(
            names = "--jobs",
            paramLabel = "N",
            description = "Jobs or subjobs in each workload. Default: 50000, or 1000 with real agents.")
    private @Nullable Integer jobs;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "Submit for this long, such as 1h, unless --jobs ends it sooner.")
    private @Nullable String duration;

    @Option(names = "--rate", paramLabel = "N", description = "Jobs to submit a second. Default, or 0: all it takes.")
    private int rate;

    @Option(
            names = "--in-flight",
            paramLabel = "N",
            description = "Submissions that wait for their answers at once. Default, and a server's most: "
                    + Intake.PLACES + ".")
    private int inFlight = Intake.PLACES;

    @Option(names = "--run-time", paramLabel = "TIME", description = "How long each job runs. Default: 0.")
    private String runTime = "0";

    @Option(
            names = "--warm-up",
            paramLabel = "N",
            description = "Jobs that go before each workload, unmeasured. Default: 60000, or 100 with real agents.")
    private @Nullable Integer warmUp;

    @Option(
            names = "--http",
            description = "Submit through the Java client and HTTP. Default: inside the server, as qsub does.")
    boolean http;

    @Option(
            names = "--bystander",
            paramLabel = "USER",
            description = "Meanwhile, time this other user's submissions of held jobs. For root only.")
    @Nullable
    String bystander;

    @Option(names = "--set", paramLabel = "ATTRIBUTE=VALUE", description = "Set a server attribute first.")
    Map<String, String> serverSettings = new LinkedHashMap<>();

    @Option(
            names = "--keep",
            paramLabel = "FOLDER",
            description = "Keep the cluster in this home, for `millrace up` or another bench.")
    @Nullable
    Path keep;

    @Option(names = "--stay", description = "Go on serving, with the nodes, until `millrace down` or Ctrl-C.")
    boolean stay;

    @Option(names = "--json", description = "Print one line of JSON for each workload.")
    boolean json;

    /** @throws TypeConversionException for the first value that is out of range */
    void check() {
        requireWithin("--nodes", nodes(), 1, MOST_NODES);
        requireWithin("--ncpus", ncpus, 1, ClusterSettings.MOST_CPUS);
        requireWithin("--jobs", Objects.requireNonNullElse(jobs, 1), 1, MOST_JOBS);
        requireWithin("--rate", rate, 0, MOST_JOBS);
        requireWithin("--in-flight", inFlight, 1, MOST_JOBS);
        requireWithin("--warm-up", warmUp(), 0, MOST_JOBS);
        var unused = runTime();
        if (bystander != null
                && (bystander.equals("root") || !LocalAccounts.ownName().equals("root"))) {
            throw new TypeConversionException("--bystander takes another user, whose jobs only root's cluster accepts");
        }
        if (load().duration().isZero()) {
            throw new TypeConversionException("--duration takes a time of a second or more");
        }
        if (jobs == null && duration != null && rate == 0 && workloads().contains(Workload.ARRAYS)) {
            throw new TypeConversionException("arrays are submitted in no time, so --duration needs --rate or --jobs");
        }
    }

    List<Workload> workloads() {
        return workloads.isEmpty() ? List.of(Workload.values()) : workloads;
    }

    int nodes() {
        return Objects.requireNonNullElse(nodes, realAgents ? 4 : 1000);
    }

    int warmUp() {
        return Objects.requireNonNullElse(warmUp, realAgents ? 100 : 60_000);
    }

    Duration runTime() {
        return time("--run-time", runTime);
    }

    Load load() {
        if (duration != null) {
            return new Load(Objects.requireNonNullElse(jobs, MOST_JOBS), time("--duration", duration), rate, inFlight);
        }
        return new Load(Objects.requireNonNullElse(jobs, realAgents ? 1000 : 50_000), Load.UNBOUNDED, rate, inFlight);
    }

    private static Duration time(String option, String text) {
        return Durations.parse(text)
                .map(Duration::ofSeconds)
                .filter(time -> time.compareTo(LONGEST) <= 0)
                .orElseThrow(() -> new TypeConversionException(
                        option + " takes a time of up to a year, such as 90, 1:30 or 1h, not '" + text + "'"));
    }

    private static void requireWithin(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw new TypeConversionException(
                    "%s takes a whole number from %d to %d, not %d".formatted(option, least, most, value));
        }
    }
}
