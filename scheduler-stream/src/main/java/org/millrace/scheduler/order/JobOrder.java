package org.millrace.scheduler.order;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.millrace.model.attribute.EntityLimits;
import org.millrace.model.config.Config;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.formula.Formula;
import org.millrace.model.formula.Keywords;
import org.millrace.model.order.Shares;
import org.millrace.model.order.SortKey;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.preemption.PreemptTargets;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.scheduler.backlog.Backlog;
import org.millrace.scheduler.fairshare.Fairshare;
import org.millrace.scheduler.fairshare.UsageBook;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.scheduler.policy.Applicant;
import org.millrace.scheduler.policy.SchedulingPolicy;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Grouping;
import org.millrace.schemas.scheduler.Sorting;
import org.millrace.schemas.scheduler.Turn;

/** What the settings say about which request goes first: level, soft limits, queues, formula, fairshare, keys, then rank. */
public final class JobOrder {
    private final ResourceCatalog catalog;
    private final SchedulingPolicy policy;
    private final Map<String, Long> queuePriorities = new HashMap<>();
    private final SoftLimits softLimits;
    private final Fairshare fairshare;
    private final Precedence precedence;
    private final Optional<Formula> formula;
    private final List<SortKey> keys;
    private final SortedSet<String> variables = new TreeSet<>();
    private final boolean byQueue;
    private final boolean roundRobin;
    private final boolean byShare;

    public JobOrder(Config config, PolicySettings settings, SchedulingPolicy policy) {
        this.policy = policy;
        catalog = config.resources();
        config.all(ObjectKind.QUEUE)
                .forEach(queue -> queuePriorities.put(
                        queue.name(), queue.number("Priority").orElse(0L)));
        softLimits = new SoftLimits(config);
        fairshare = new Fairshare(settings, catalog);
        precedence = new Precedence(settings, queuePriorities, softLimits, fairshare);
        formula = settings.text("job_sort_formula").map(Formula::parse);
        keys = SortKey.parseAll(settings.list("job_sort_key"));
        roundRobin = settings.flag("round_robin");
        byQueue = roundRobin || settings.flag("by_queue");
        byShare = settings.flag("fair_share");
        formula.ifPresent(each -> variables.addAll(each.names()));
        keys.forEach(key -> variables.add(key.name()));
        if (!config.server().flag("eligible_time_enable")) {
            variables.remove(Keywords.ELIGIBLE_TIME);
        }
    }

    public Precedence precedence() {
        return precedence;
    }

    public Fairshare fairshare() {
        return fairshare;
    }

    /** A tree is enough, so that usage is there when a policy turns fairshare on. */
    public boolean needsUsage() {
        return readsShares() || fairshare.hasTree();
    }

    /** The grouping with all that the order reads of a request. */
    public Grouping refine(Grouping grouping) {
        return new Grouping(
                grouping.byUser() || looksAt(EntityLimits.Scope.USER),
                grouping.byGroup() || looksAt(EntityLimits.Scope.GROUP),
                grouping.byProject() || looksAt(EntityLimits.Scope.PROJECT),
                precedence.isFlat()
                        ? grouping.resources()
                        : grouping.and(PreemptTargets.RESOURCE).resources(),
                new Sorting(
                        variables.contains(Keywords.JOB_PRIORITY),
                        variables.contains(Keywords.ELIGIBLE_TIME),
                        variables.stream()
                                .filter(name -> !Keywords.ALL.contains(name))
                                .toList()));
    }

    /** Whether each start may change who is next, even among the subjobs of one array. */
    public boolean changesWithStarts() {
        return roundRobin || byShare || !softLimits.isEmpty();
    }

    public Lineup lineup(Backlog backlog, RunningTotals running, UsageBook usage, Instant now) {
        if (formula.isEmpty() && keys.isEmpty() && !changesWithStarts() && !precedence.shifts()) {
            Comparator<Turn> queues = Comparator.comparingLong(turn -> byQueue ? -priorityOf(turn.queue()) : 0);
            Comparator<Turn> levels = Comparator.comparingLong(turn -> -precedence.ofQueue(turn.queue()));
            return new RankLineup(
                    backlog.classes(),
                    (precedence.isFlat() ? queues : levels.thenComparing(queues)).thenComparing(Turn.BY_RANK));
        }
        return new SortedLineup(backlog, policy, criteria(running, usage, now));
    }

    public Ranking ranking(Backlog backlog, RunningTotals running, UsageBook usage, Instant now) {
        return new Ranking(backlog, policy, criteria(running, usage, now));
    }

    private List<Criterion> criteria(RunningTotals running, UsageBook usage, Instant now) {
        Shares shares = fairshare.shares(usage);
        List<Criterion> criteria = new ArrayList<>();
        if (!precedence.isFlat()) {
            criteria.add((job, request) -> new double[] {(double) -precedence.of(job.holder(), running, usage)});
        }
        if (!softLimits.isEmpty()) {
            criteria.add((job, request) -> new double[] {softLimits.areExceeded(job.holder(), running) ? 1 : 0});
        }
        if (byQueue) {
            criteria.add((job, request) ->
                    new double[] {(double) -priorityOf(job.holder().queue())});
        }
        if (roundRobin) {
            criteria.add(new Rounds());
        }
        formula.ifPresent(each -> criteria.add(
                (job, request) -> new double[] {-each.valueFor(name -> valueOf(name, job, request, shares, now))}));
        if (byShare) {
            criteria.add(new Deserts(fairshare, shares));
        }
        keys.forEach(key -> criteria.add(
                (job, request) -> new double[] {key.place(valueOf(key.name(), job, request, shares, now))}));
        return criteria;
    }

    private double valueOf(String name, Candidate job, Applicant request, Shares shares, Instant now) {
        return switch (name) {
            case Keywords.JOB_PRIORITY -> job.priority();
            case Keywords.QUEUE_PRIORITY -> (double) priorityOf(job.holder().queue());
            case Keywords.ELIGIBLE_TIME -> variables.contains(name) ? secondsWaited(job, now) : 0;
            case Keywords.SHARE, Keywords.OLD_SHARE -> shares.share(fairshare.entityOf(job.holder()));
            case Keywords.TREE_USAGE -> shares.treeUsage(fairshare.entityOf(job.holder()));
            case Keywords.FACTOR -> shares.factor(fairshare.entityOf(job.holder()));
            default -> Keywords.resource(name, request.amounts(), catalog);
        };
    }

    private static double secondsWaited(Candidate job, Instant now) {
        return (double) Math.max(0, Duration.between(job.eligibleSince(), now).toSeconds());
    }

    private long priorityOf(String queue) {
        return queuePriorities.getOrDefault(queue, 0L);
    }

    private boolean readsShares() {
        return byShare || precedence.readsShares() || !Collections.disjoint(variables, Keywords.OF_FAIRSHARE);
    }

    private boolean looksAt(EntityLimits.Scope scope) {
        return softLimits.looksAt(scope) || (readsShares() && fairshare.looksAt(scope));
    }
}
