package org.millrace.tools.faults;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.ifl.Ifl;
import org.millrace.tools.faults.check.Checker;
import org.millrace.tools.faults.check.History;
import org.millrace.tools.faults.check.Violation;
import org.millrace.tools.faults.site.Host;
import org.millrace.tools.faults.site.Programs;
import org.millrace.tools.faults.site.Site;
import org.millrace.tools.faults.site.Site.Role;

/** One run on a site that is up: load and faults together, then rest, then the verdict. */
final class Trial {
    /** How long the unfinished jobs may stay as many as they are, and submissions go unacknowledged. */
    private static final Duration LONGEST_STANDSTILL = Duration.ofSeconds(90);

    private static final Pattern VERIFIED = Pattern.compile("Verified: all (\\d+) stores");

    private interface Work {
        void run() throws Exception;
    }

    private final Site site;
    private final Path evidence;
    private final Journal journal;
    private final Load load;
    private final Watchers watchers;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    /** What went wrong outside the history, such as a daemon that died by itself. */
    private final List<String> mishaps = new CopyOnWriteArrayList<>();

    Trial(Site site, Path evidence, long seed) {
        this.site = site;
        this.evidence = evidence;
        journal = new Journal(site.shared().resolve("journal"));
        load = new Load(site, journal, seed);
        watchers = new Watchers(site, load);
    }

    /** Goes on until both the jobs and the faults are done. True if nothing was wrong. */
    boolean passes(int jobs, int jobsPerSecond, List<Fault> schedule) throws IOException, InterruptedException {
        AtomicBoolean atRest = new AtomicBoolean();
        CompletableFuture<?> watching =
                forEach(site.hosts(Role.SERVER), server -> () -> watchers.watch(server, atRest::get));
        Saboteur saboteur = new Saboteur(site, journal, () -> !mishaps.isEmpty());
        CompletableFuture<?> faults = forEach(List.of(Role.values()), role -> () -> saboteur.afflict(role, schedule));
        CompletableFuture<?> counting = inBackground(() -> tellCount(atRest::get));
        load.submit(jobsPerSecond, () -> isStuck() || (faults.isDone() && load.acknowledgedJobs() >= jobs));
        faults.join();
        inBackground(this::awaitRest).join();
        atRest.set(true);
        CompletableFuture.allOf(watching, counting).join();
        forEach(site.hosts(Role.SERVER), server -> () -> readLast(server)).join();
        return judge();
    }

    private boolean isStuck() {
        if (mishaps.isEmpty() && load.timeSinceAcknowledgement().compareTo(LONGEST_STANDSTILL) > 0) {
            mishaps.add("No job was acknowledged for " + LONGEST_STANDSTILL.toSeconds() + " s");
        }
        return !mishaps.isEmpty();
    }

    private void tellCount(BooleanSupplier enough) throws IOException, InterruptedException {
        for (int second = 1; !enough.getAsBoolean(); second++) {
            Thread.sleep(1000);
            if (second % 15 == 0) {
                long ended = journal.marks().stream()
                        .filter(History.Ended.class::isInstance)
                        .count();
                Progress.say("    " + load.acknowledgedJobs() + " jobs acknowledged, " + ended + " scripts ended");
            }
        }
    }

    private void awaitRest() throws InterruptedException {
        Progress.say("Waiting for the last jobs");
        int fewest = Integer.MAX_VALUE;
        Instant deadline = Instant.now().plus(LONGEST_STANDSTILL);
        while (fewest > 0 && Instant.now().isBefore(deadline)) {
            Thread.sleep(1000);
            int left = load.tidyUp();
            if (left < fewest) {
                fewest = left;
                deadline = Instant.now().plus(LONGEST_STANDSTILL);
            }
        }
    }

    /** A server that has answered a read has also caught up with its accounting. */
    private void readLast(Host server) {
        try (Ifl client = site.connect(List.of(server), LONGEST_STANDSTILL)) {
            watchers.read(client, server, List.of());
        }
    }

    private boolean judge() throws IOException, InterruptedException {
        History history = gatherHistory();
        new ObjectMapper().writeValue(evidence.resolve("history.json").toFile(), history);
        List<Violation> violations = Checker.violations(history);
        Report.printFigures(history);
        Report.print(violations);
        verifyStores(history.log().stream().map(History.Entry::shard).distinct().count());
        mishaps.forEach(System.out::println);
        return violations.isEmpty() && mishaps.isEmpty();
    }

    private History gatherHistory() throws IOException, InterruptedException {
        Host reader = site.hosts(Role.SERVER).stream()
                .filter(server -> site.service(server).isAlive())
                .findFirst()
                .orElseThrow();
        Programs.Result events = Programs.attempt(site.millrace(reader, "events", "--json"));
        Files.writeString(evidence.resolve("events.jsonl"), events.output());
        if (events.status() != 0) {
            throw new IOException("cannot read the event log: see the end of events.jsonl");
        }
        Map<String, List<History.Account>> accounts = new TreeMap<>();
        for (Host server : site.hosts(Role.SERVER)) {
            accounts.put(server.name(), Records.accounts(site.homeOf(server)));
        }
        return new History(
                Site.CPUS_PER_NODE,
                load.requests(),
                watchers.reads(),
                journal.marks(),
                Records.log(events.output()),
                accounts);
    }

    /** Each server's host compares the stores that it holds, and together they must cover every shard. */
    private void verifyStores(long shards) {
        AtomicInteger verified = new AtomicInteger();
        forEach(site.hosts(Role.SERVER), server -> () -> {
                    Programs.Result replay = Programs.attempt(site.millrace(server, "replay", "--verify"));
                    Matcher stores = VERIFIED.matcher(replay.output());
                    if (replay.status() == 0 && stores.find()) {
                        verified.addAndGet(Integer.parseInt(stores.group(1)));
                    } else {
                        mishaps.add("replay --verify on " + server + ": " + replay.output());
                    }
                })
                .join();
        System.out.println("replay --verify: " + verified + " stores are clean");
        if (verified.get() < shards) {
            mishaps.add("The log has " + shards + " shards, and not all were verified");
        }
    }

    private <T> CompletableFuture<?> forEach(List<T> subjects, Function<T, Work> work) {
        return CompletableFuture.allOf(
                subjects.stream().map(work).map(this::inBackground).toArray(CompletableFuture[]::new));
    }

    private CompletableFuture<?> inBackground(Work work) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        work.run();
                    } catch (Exception failure) {
                        Progress.say(failure.toString());
                        mishaps.add(failure.toString());
                    }
                },
                threads);
    }
}
