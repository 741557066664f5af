package org.millrace.tools.faults;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.millrace.tools.faults.site.Site;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The program behind tools/src/test/sh/fault-suite, whose namespaces take all that it has made with them. */
@Command(
        name = "fault-suite",
        description = "Run jobs on nine hosts while they fail, and check that nothing was lost or done twice.",
        showDefaultValues = true,
        sortOptions = false)
public final class FaultSuite implements Callable<Integer> {
    private static final Path FOLDER = Path.of("/run/faults");

    @Option(names = "--seed", description = "Chooses the faults and the jobs.")
    long seed = 1;

    @Option(names = "--jobs", description = "At least so many are acknowledged. The load lasts as long as the faults.")
    int jobs = 5000;

    @Option(names = "--rate", description = "Submissions a second, from 1 to 1000.")
    int rate = 12;

    @Option(names = "--faults", description = "How many.")
    int faults = 50;

    @Option(names = "--roles", split = ",", description = "Against these hosts only.")
    Set<Site.Role> roles = EnumSet.allOf(Site.Role.class);

    @Option(names = "--kinds", split = ",", description = "Of these kinds only.")
    Set<Fault.Kind> kinds = EnumSet.allOf(Fault.Kind.class);

    @Option(names = "--without", description = "Take out FENCING or DEDUPLICATION. The run should then fail.")
    Set<Safeguard> without = EnumSet.noneOf(Safeguard.class);

    @Option(names = "--minutes", description = "The run fails if it takes longer.")
    int minutes = 30;

    @Option(names = "--help", usageHelp = true, description = "Show this.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new FaultSuite())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        String evidenceFolder = System.getProperty("evidence");
        if (evidenceFolder == null
                || ProcessHandle.current().parent().orElseThrow().pid() != 1) {
            System.err.println("This changes mounts and networks. Start it by tools/src/test/sh/fault-suite.");
            return 2;
        }
        if (rate < 1 || rate > 1000) {
            System.err.println("--rate takes a number from 1 to 1000, not " + rate + ".");
            return 2;
        }
        Path evidence =
                Files.createTempDirectory(Files.createDirectories(Path.of(evidenceFolder)), "seed-" + seed + "-");
        Site site = new Site(FOLDER, FOLDER.resolve("dist"), evidence);
        Instant began = Instant.now();
        boolean passed = false;
        try {
            passed = Executors.newSingleThreadExecutor()
                    .submit(() -> run(site, evidence))
                    .get(minutes, TimeUnit.MINUTES);
        } catch (TimeoutException late) {
            Progress.say("Not done after " + minutes + " minutes");
        } finally {
            site.keepLogs();
            long seconds = Duration.between(began, Instant.now()).toSeconds();
            Progress.say((passed ? "PASSED" : "FAILED") + " after " + seconds + " s. The logs are in " + evidence);
        }
        return passed ? 0 : 1;
    }

    private boolean run(Site site, Path evidence) throws Exception {
        for (Safeguard safeguard : without) {
            safeguard.takeOut(Path.of(System.getProperty("checkout")), FOLDER.resolve("dist/lib"));
        }
        Progress.say("Starting the brokers, servers and agents");
        site.start();
        Progress.say("Seed " + seed + ": " + faults + " faults, under a load of " + rate + " jobs a second");
        return new Trial(site, evidence, seed).passes(jobs, rate, Fault.schedule(seed, faults, roles, kinds));
    }
}
