package org.millrace.scheduler.order;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.millrace.model.order.ShareTree;
import org.millrace.model.order.Shares;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.preemption.PreemptPrio;
import org.millrace.model.preemption.PreemptPrio.Mark;
import org.millrace.scheduler.fairshare.Fairshare;
import org.millrace.scheduler.fairshare.UsageBook;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.scheduler.memo.Memo;
import org.millrace.schemas.admission.Tally;

/** The level of preemption that a job has. A higher one goes first, and may preempt a lower one. */
public final class Precedence {
    private record Marked(String queue, Set<Mark> marks) {}

    private final PreemptPrio levels;
    private final long expressPriority;
    private final Map<String, Long> queuePriorities;
    private final SoftLimits softLimits;
    private final Fairshare fairshare;

    /** The marks that count, besides that of an express queue. */
    private final Set<Mark> shifting = EnumSet.noneOf(Mark.class);

    private final Memo<Marked, Long> heights = new Memo<>(this::heightOf);
    private final boolean flat;
    private final long lowest;

    Precedence(PolicySettings settings, Map<String, Long> queuePriorities, SoftLimits softLimits, Fairshare fairshare) {
        this.queuePriorities = queuePriorities;
        this.softLimits = softLimits;
        this.fairshare = fairshare;
        levels = PreemptPrio.parse(
                        settings.flag("preemptive_sched")
                                ? settings.text(PreemptPrio.SETTING).orElseThrow()
                                : "normal_jobs")
                .orElseThrow();
        expressPriority = settings.number("preempt_queue_prio").orElseThrow();
        Stream.of(Mark.FAIRSHARE, Mark.QUEUE_SOFTLIMITS, Mark.SERVER_SOFTLIMITS)
                .filter(mark -> levels.mentions(mark) && (mark == Mark.FAIRSHARE || !softLimits.isEmpty()))
                .forEach(shifting::add);
        LongSummaryStatistics possible = queuePriorities.keySet().stream()
                .flatMap(queue -> combinations().stream().map(marks -> new Marked(queue, marks)))
                .mapToLong(this::heightOf)
                .summaryStatistics();
        lowest = possible.getMin();
        flat = possible.getMax() <= lowest;
    }

    /** If so, all jobs have one level, and none preempts. */
    public boolean isFlat() {
        return flat;
    }

    /** No job has a lower level. */
    public long lowest() {
        return lowest;
    }

    /** Whether a job's level depends on more than its queue. */
    public boolean shifts() {
        return !flat && !shifting.isEmpty();
    }

    public boolean readsShares() {
        return shifting.contains(Mark.FAIRSHARE);
    }

    public long of(Tally.Holder holder, RunningTotals running, UsageBook usage) {
        if (!shifts()) {
            return ofQueue(holder.queue());
        }
        Set<Mark> marks = EnumSet.noneOf(Mark.class);
        for (Mark mark : shifting) {
            boolean applies = switch (mark) {
                case QUEUE_SOFTLIMITS -> softLimits.exceeds(holder, holder.queue(), running);
                case SERVER_SOFTLIMITS -> softLimits.exceeds(holder, "", running);
                default -> isOverItsShare(holder, usage);
            };
            if (applies) {
                marks.add(mark);
            }
        }
        return heights.get(new Marked(holder.queue(), marks));
    }

    /** For levels that do not shift. */
    long ofQueue(String queue) {
        return flat ? lowest : heights.get(new Marked(queue, Set.of()));
    }

    private boolean isOverItsShare(Tally.Holder holder, UsageBook usage) {
        Shares shares = fairshare.shares(usage);
        String entity = fairshare.entityOf(holder);
        return shares.usage(entity) > Math.max(Shares.LEAST_USAGE, shares.share(entity) * shares.usage(ShareTree.ROOT));
    }

    private long heightOf(Marked job) {
        long priority = queuePriorities.getOrDefault(job.queue(), 0L);
        Set<Mark> marks = new HashSet<>(job.marks());
        if (priority >= expressPriority) {
            marks.add(Mark.EXPRESS_QUEUE);
        }
        return levels.heightOf(marks.isEmpty() ? Set.of(Mark.NORMAL_JOBS) : marks, priority);
    }

    private List<Set<Mark>> combinations() {
        List<Set<Mark>> all = new ArrayList<>(List.of(Set.<Mark>of()));
        for (Mark mark : shifting) {
            for (Set<Mark> without : List.copyOf(all)) {
                Set<Mark> with = EnumSet.of(mark);
                with.addAll(without);
                all.add(with);
            }
        }
        return all;
    }
}
