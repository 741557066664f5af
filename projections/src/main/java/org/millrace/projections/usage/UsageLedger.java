package org.millrace.projections.usage;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.millrace.model.access.Identity;
import org.millrace.projections.query.Viewer;
import org.millrace.projections.usage.UsageQuery.Dimension;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.snapshot.SnapshotItem;
import org.pcollections.TreePMap;

/**
 * What every run has used, by the second in which it ended. It outlasts job history, and by the hour it
 * outlasts the events too. One thread writes at a time, and any may read.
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

    private static final long HOUR_SECONDS = 3600;
    private static final int MERGED_AT_ONCE = 5000;

    private final Map<Account, Integer> numbers = new HashMap<>();
    private final Map<Integer, Account> accounts = new ConcurrentHashMap<>();
    private volatile TreePMap<Slot, UsageTotals> used =
            TreePMap.empty(Comparator.comparingLong(Slot::second).thenComparingInt(Slot::account));

    /** The slots before this one are whole hours. */
    private Slot firstUnmerged = new Slot(0, 0);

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
        add(account, at.getEpochSecond(), totals);
    }

    private void add(Account account, long second, UsageTotals totals) {
        int number = numbers.computeIfAbsent(account, unknown -> accounts.size());
        accounts.putIfAbsent(number, account);
        used = plus(used, new Slot(second, number), totals);
    }

    private static TreePMap<Slot, UsageTotals> plus(TreePMap<Slot, UsageTotals> slots, Slot slot, UsageTotals more) {
        UsageTotals before = slots.get(slot);
        return slots.plus(slot, before == null ? more : before.plus(more));
    }

    /** Moves some of what ended before this time to the start of its hour. False if none was left to move. */
    public boolean mergeSomeBefore(Instant time) {
        TreePMap<Slot, UsageTotals> merged = used;
        Iterator<Map.Entry<Slot, UsageTotals>> oldest =
                merged.tailMap(firstUnmerged).entrySet().iterator();
        int moved = 0;
        while (moved < MERGED_AT_ONCE && oldest.hasNext()) {
            Map.Entry<Slot, UsageTotals> entry = oldest.next();
            Slot slot = entry.getKey();
            if (slot.second() >= time.getEpochSecond()) {
                break;
            }
            merged = plus(
                    merged.minus(slot),
                    new Slot(slot.second() / HOUR_SECONDS * HOUR_SECONDS, slot.account()),
                    entry.getValue());
            firstUnmerged = new Slot(slot.second(), slot.account() + 1);
            moved++;
        }
        used = merged;
        return moved > 0;
    }

    /** As they are now. They may be read later, on any thread. */
    public Stream<SnapshotItem.Ledger> items() {
        return used.entrySet().stream().map(entry -> itemOf(entry.getKey(), entry.getValue()));
    }

    private SnapshotItem.Ledger itemOf(Slot slot, UsageTotals totals) {
        Account account = requireNonNull(accounts.get(slot.account()));
        return new SnapshotItem.RunsUsed(
                slot.second(),
                account.owner(),
                account.group(),
                account.project(),
                account.queue(),
                totals.runs(),
                totals.wallMillis(),
                totals.cpuMillis(),
                totals.coreMillis(),
                totals.gpuMillis());
    }

    public void read(SnapshotItem.RunsUsed item) {
        add(
                new Account(item.owner(), item.group(), item.project(), item.queue()),
                item.second(),
                new UsageTotals(item.runs(), item.wallMillis(), item.cpuMillis(), item.coreMillis(), item.gpuMillis()));
    }

    private static UsageTotals ended(Allocation held, Usage usage) {
        long wall = usage.wallMillis();
        return new UsageTotals(1, wall, usage.cpuMillis(), amount(held, "ncpus") * wall, amount(held, "ngpus") * wall);
    }

    private static long amount(Allocation held, String resource) {
        return held.total(resource, held.slots());
    }
}
