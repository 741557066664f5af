package org.millrace.projections.usage;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import org.millrace.model.access.Identity;
import org.millrace.projections.query.Viewer;
import org.millrace.projections.usage.UsageQuery.Dimension;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.scheduler.Allocation;

/**
 * What every run has used, by the second in which it ended. It outlasts job history. One thread writes, and any may
 * read.
 */
public final class UsageLedger {
    private record Account(Identity owner, String group, String project, String queue) {
        String get(Dimension dimension) {
            return switch (dimension) {
                case USER -> owner.user();
                case GROUP -> group;
                case PROJECT -> project;
                case QUEUE -> queue;
            };
        }
    }

    /** Accounts are numbered as they turn up, so that an entry is small. */
    private record Slot(long second, int account) {}

    private final Map<Account, Integer> numbers = new HashMap<>();
    private final Map<Integer, Account> accounts = new ConcurrentHashMap<>();
    private final ConcurrentSkipListMap<Slot, UsageTotals> used =
            new ConcurrentSkipListMap<>(Comparator.comparingLong(Slot::second).thenComparingInt(Slot::account));

    /** Takes an event, with its job as it was just before. */
    public void follow(JobEvent.OfJob event, Instant at, Job before) {
        Run run = before.progress().run();
        if (run == null) {
            return;
        }
        Allocation held = run.allocation();
        if (event instanceof JobEvent.Finished finished) {
            add(before, finished.end().at(), ended(held, finished.end().usage()));
        } else if (event instanceof JobEvent.Requeued requeued) {
            add(before, at, ended(held, requeued.usage()));
        } else if (event instanceof JobEvent.NodesReleased released) {
            // The run's end charges for what was kept, so what is given up is charged now.
            long millis = Math.max(
                    0,
                    Duration.between(requireNonNull(before.progress().startedAt()), at)
                            .toMillis());
            long cpus = amount(held, "ncpus") - amount(released.kept(), "ncpus");
            long gpus = amount(held, "ngpus") - amount(released.kept(), "ngpus");
            add(before, at, new UsageTotals(0, 0, 0, cpus * millis, gpus * millis));
        }
    }

    /** In the order of their keys, and only of the jobs that the viewer may see. */
    public List<UsageQuery.Line> answer(UsageQuery query, Viewer viewer) {
        Map<Integer, UsageTotals> byAccount = new HashMap<>();
        used.subMap(
                        new Slot(query.from().getEpochSecond(), 0),
                        new Slot(query.to().getEpochSecond(), 0))
                .forEach((slot, totals) -> byAccount.merge(slot.account(), totals, UsageTotals::plus));
        Predicate<Identity> isVisible = viewer.seesJobsOf();
        SortedMap<String[], UsageTotals> lines = new TreeMap<>(Arrays::compare);
        byAccount.forEach((number, totals) -> {
            Account account = requireNonNull(accounts.get(number));
            if (isVisible.test(account.owner())
                    && query.only().entrySet().stream()
                            .allMatch(only -> account.get(only.getKey()).equals(only.getValue()))) {
                lines.merge(query.by().stream().map(account::get).toArray(String[]::new), totals, UsageTotals::plus);
            }
        });
        return lines.entrySet().stream()
                .map(line -> new UsageQuery.Line(List.of(line.getKey()), line.getValue()))
                .toList();
    }

    private void add(Job job, Instant at, UsageTotals totals) {
        Account account = new Account(
                job.owner(),
                job.spec().group(job.owner()),
                job.spec().project(),
                job.spec().queue());
        int number = numbers.computeIfAbsent(account, unknown -> accounts.size());
        accounts.putIfAbsent(number, account);
        used.merge(new Slot(at.getEpochSecond(), number), totals, UsageTotals::plus);
    }

    private static UsageTotals ended(Allocation held, Usage usage) {
        long wall = usage.wallMillis();
        return new UsageTotals(1, wall, usage.cpuMillis(), amount(held, "ncpus") * wall, amount(held, "ngpus") * wall);
    }

    private static long amount(Allocation held, String resource) {
        return held.total(resource, held.slots());
    }
}
