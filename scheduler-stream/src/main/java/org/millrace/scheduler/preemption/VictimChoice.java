package org.millrace.scheduler.preemption;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.Config;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.preemption.PreemptTargets;
import org.millrace.model.preemption.ReleaseList;
import org.millrace.scheduler.backfill.Contender;
import org.millrace.scheduler.calendar.Booking;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.ledger.Ledger;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.scheduler.order.Precedence;
import org.millrace.scheduler.placement.Pick;
import org.millrace.scheduler.policy.Applicant;
import org.millrace.scheduler.policy.SchedulingPolicy;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.suspension.Victim;

/** Chooses, in one pass, whom a waiting job should preempt. It records nothing. */
public final class VictimChoice {
    /** @param victims the job cannot start without any one of them */
    public record Plan(List<Victim> victims, List<Pick> picks) {}

    /** Jobs that are alike in this may preempt the same runs. */
    private record Reach(long level, @Nullable String targets) {}

    /** Keeps the event that names them within a record. */
    private static final int MOST_VICTIMS = 16_000;

    private final SchedulerState state;
    private final Ledger ledger;
    private final SchedulingPolicy policy;
    private final Precedence precedence;
    private final Calendar calendar;
    private final Targets targets;
    private final ReleaseList list;
    private final Map<Reach, VictimSearch> failed = new HashMap<>();
    private long ledgerVersion = -1;

    public VictimChoice(
            SchedulerState state,
            Config config,
            PolicySettings settings,
            SchedulingPolicy policy,
            Precedence precedence,
            Calendar calendar) {
        this.state = state;
        this.ledger = state.ledger();
        this.policy = policy;
        this.precedence = precedence;
        this.calendar = calendar;
        targets = new Targets(config, settings);
        list = new ReleaseList(config, settings);
    }

    /** @param promised to the top jobs that go before it */
    public Optional<Plan> choose(Contender contender, List<Booking> promised) {
        Tally.Holder holder = contender.candidate().holder();
        RequestNeeds needs = new RequestNeeds(contender, policy, calendar, promised);
        if (targets.isReserved(holder.queue()) || !needs.areEverMet()) {
            return Optional.empty();
        }
        Reach reach = new Reach(
                levelOf(holder, ledger.running()),
                contender.applicant().resources().get(PreemptTargets.RESOURCE));
        VictimSearch search = searchWithin(reach);
        Optional<VictimSearch.Found> found = search.find(needs);
        if (found.isEmpty()) {
            failed.put(reach, search);
        } else if (precedence.shifts()) {
            found = withinShiftingLevels(found.get(), search.targets(), reach.level(), needs)
                    .filter(set -> keepsItsLevel(contender, reach.level(), set.victims()));
        }
        return found.filter(set -> set.victims().size() <= MOST_VICTIMS)
                .map(set -> new Plan(set.victims().stream().map(Target::victim).toList(), set.picks()));
    }

    private VictimSearch searchWithin(Reach reach) {
        if (ledgerVersion != ledger.version()) {
            ledgerVersion = ledger.version();
            failed.clear();
        }
        VictimSearch earlier = failed.remove(reach);
        if (earlier != null) {
            return earlier;
        }
        List<Target> all = targets.below(
                reach.level(),
                reach.targets(),
                ledger,
                state.preemptions(),
                holder -> levelOf(holder, ledger.running()),
                calendar.now());
        return new VictimSearch(all, clearing());
    }

    /** Someone who is over a soft limit loses jobs only until they no longer are. */
    private Optional<VictimSearch.Found> withinShiftingLevels(
            VictimSearch.Found found, List<Target> all, long level, RequestNeeds needs) {
        return stillBelow(level, found.victims()).size() == found.victims().size()
                ? Optional.of(found)
                : new VictimSearch(stillBelow(level, all), clearing()).find(needs);
    }

    /** Those that are below a level even when the ones before them, and all that are leaving anyway, have gone. */
    private List<Target> stillBelow(long level, List<Target> some) {
        Clearing clearing = clearing();
        List<Target> leaving = ledger.entries().stream()
                .flatMap(entry -> state
                        .preemptions()
                        .underWay(entry.holding().id())
                        .map(method -> new Target(entry, method, Target.LEAVING))
                        .stream())
                .toList();
        leaving.forEach(clearing::preempt);
        List<Target> below = new ArrayList<>();
        for (Target target : some) {
            if (target.level() == Target.LEAVING) {
                below.add(target);
            } else if (levelOf(target.holding().holder(), clearing.running(List.of())) < level) {
                below.add(target);
                clearing.preempt(target);
            }
        }
        return below;
    }

    /** A job that would itself be over a soft limit must not displace others, only to be displaced in turn. */
    private boolean keepsItsLevel(Contender contender, long level, List<Target> victims) {
        Clearing clearing = clearing();
        victims.forEach(clearing::preempt);
        Applicant job = contender.applicant();
        return levelOf(
                        job.holder(),
                        clearing.running(List.of(new RunningTotals.Change(job.holder(), job.amounts(), 1))))
                >= level;
    }

    private Clearing clearing() {
        return new Clearing(ledger, calendar.placer().capacity(), list);
    }

    private long levelOf(Tally.Holder holder, RunningTotals running) {
        return precedence.of(holder, running, state.usage());
    }
}
