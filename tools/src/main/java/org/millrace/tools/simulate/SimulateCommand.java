package org.millrace.tools.simulate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.millrace.ifl.Ifl;
import org.millrace.tools.LaunchException;
import org.millrace.tools.log.Moments;
import org.millrace.tools.simulate.engine.Directives;
import org.millrace.tools.simulate.engine.History;
import org.millrace.tools.simulate.engine.Policy;
import org.millrace.tools.simulate.engine.Simulation;
import org.millrace.tools.simulate.report.Figures;
import org.millrace.tools.simulate.report.HtmlReport;
import org.millrace.tools.simulate.report.TextReport;
import org.millrace.tools.simulate.workload.AccountingTrace;
import org.millrace.tools.simulate.workload.OwnHistory;
import org.millrace.tools.simulate.workload.SwfTrace;
import org.millrace.tools.simulate.workload.Workload;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "simulate",
        description = {
            "Replay past work through the real scheduler in virtual time, under one policy or two to compare.",
            "Without --swf or --accounting, the work is this cluster's job history, on its own settings and nodes."
        },
        sortOptions = false,
        footer = {
            "%nExample:",
            "  millrace simulate --policy current --policy fair.qmgr --html report.html",
            "  millrace simulate --swf KTH-SP2.swf.gz --policy easy --json"
        })
public final class SimulateCommand implements Callable<Integer> {
    private static final long MOST_CPUS = 1_000_000_000;

    @Spec
    @Nullable
    CommandSpec spec;

    @Option(names = "--swf", paramLabel = "FILE", description = "Replay an SWF trace, plain or gzip.")
    @Nullable
    Path swf;

    @Option(
            names = "--accounting",
            paramLabel = "PATH",
            arity = "1..*",
            description = "Replay PBS accounting logs: files, plain or gzip, or folders of them.")
    List<Path> accounting = new ArrayList<>();

    @Option(
            names = "--policy",
            paramLabel = "POLICY",
            description = "easy, fcfs, current (the default), or a file of qmgr directives. Give two to compare them.")
    List<String> policies = new ArrayList<>();

    @Option(names = "--ncpus", paramLabel = "N", description = "Run on one pool of so many CPUs.")
    @Nullable
    Long ncpus;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "Start from these qmgr directives: queues, nodes and the rest.")
    @Nullable
    Path config;

    @Option(names = "--this-cluster", description = "Start from this cluster's settings and nodes.")
    boolean thisCluster;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Moments.class,
            description = "Only jobs submitted from then on: 2030-01-31, 2030-01-31T12:00, or 30d for so long ago.")
    Instant since = Instant.MIN;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            converter = Moments.class,
            description = "Only jobs submitted before then.")
    Instant until = Instant.MAX;

    @Option(names = "--exact-walltimes", description = "Let each job ask for just the time that it takes.")
    boolean exact;

    @Option(names = "--json", description = "Print JSON in place of the tables.")
    boolean json;

    @Option(names = "--html", paramLabel = "FILE", description = "Also write a page with plots.")
    @Nullable
    Path html;

    @Override
    public Integer call() throws IOException {
        checkOptions();
        CommandLine command = requireNonNull(spec).commandLine();
        List<Policy> chosen = policies.isEmpty()
                ? List.of(Policy.CURRENT)
                : policies.stream().map(Policy::named).toList();
        Directives configuration = configuration();
        Workload workload = workload();
        // All are set up first, so that a mistake in the second does not wait for the first to be run.
        List<Simulation> simulations = chosen.stream()
                .map(policy -> new Simulation(workload, configuration, policy, ncpus == null ? 0 : ncpus))
                .toList();
        List<History> histories = new ArrayList<>();
        for (int index = 0; index < chosen.size(); index++) {
            try (Progress progress =
                    new Progress(chosen.get(index).name(), workload.jobs().size(), command.getErr())) {
                histories.add(simulations.get(index).run(progress));
            }
        }
        List<Figures> figures = histories.stream().map(Figures::of).toList();
        print(workload, figures, command.getOut());
        if (html != null) {
            Files.writeString(html, HtmlReport.of(workload, histories));
        }
        if (figures.stream().anyMatch(each -> each.jobs() == 0)) {
            throw new LaunchException("a policy ran no job at all, so its figures mean nothing");
        }
        return 0;
    }

    private void checkOptions() {
        refuseIf(swf != null && !accounting.isEmpty(), "give either --swf or --accounting");
        refuseIf(config != null && thisCluster, "give either --config or --this-cluster");
        refuseIf(policies.size() > 2, "at most two policies can be compared");
        refuseIf(ncpus != null && (ncpus < 1 || ncpus > MOST_CPUS), "--ncpus takes a number from 1 to " + MOST_CPUS);
        if (html != null) {
            Path folder = html.toAbsolutePath().getParent();
            refuseIf(
                    folder == null || !Files.isDirectory(folder) || Files.isDirectory(html),
                    "--html takes a file in a folder that exists, not " + html);
        }
    }

    private void refuseIf(boolean wrong, String message) {
        if (wrong) {
            throw new ParameterException(requireNonNull(spec).commandLine(), message);
        }
    }

    private boolean replaysOwnHistory() {
        return swf == null && accounting.isEmpty();
    }

    private Directives configuration() {
        if (config != null) {
            return Directives.read(config);
        }
        return thisCluster || (replaysOwnHistory() && ncpus == null) ? Directives.of(Ifl.connect()) : Directives.NONE;
    }

    private Workload workload() throws IOException {
        Workload all = source();
        Workload some = all.between(since, until);
        if (some.jobs().isEmpty()) {
            throw new LaunchException(all.name() + " has no job that ran"
                    + (all.jobs().isEmpty() ? "" : " and was submitted in that period"));
        }
        return exact ? some.withExactWalltimes() : some;
    }

    private Workload source() throws IOException {
        if (swf != null) {
            return SwfTrace.read(swf);
        }
        if (!accounting.isEmpty()) {
            return AccountingTrace.read(accounting);
        }
        try (Ifl pbs = Ifl.connect()) {
            return OwnHistory.read(pbs);
        }
    }

    private void print(Workload workload, List<Figures> figures, PrintWriter out) throws IOException {
        if (json) {
            out.println(new ObjectMapper()
                    .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                    .writerWithDefaultPrettyPrinter()
                    .writeValueAsString(figures.size() == 1 ? figures.get(0) : Map.of("policies", figures)));
        } else {
            TextReport.print(workload, figures, out);
        }
        out.flush();
    }
}
