package org.millrace.scheduler;

import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.model.config.Config;
import org.millrace.owner.Owner;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.owner.table.Store;
import org.millrace.scheduler.partition.NodeReleases;
import org.millrace.scheduler.pass.Reviews;
import org.millrace.scheduler.pass.SchedulingPass;
import org.millrace.scheduler.rules.AlternativeRules;
import org.millrace.scheduler.rules.ChangeOrders;
import org.millrace.scheduler.rules.DynamicReports;
import org.millrace.scheduler.rules.ForcedRuns;
import org.millrace.scheduler.rules.GrantReplies;
import org.millrace.scheduler.rules.JobOffers;
import org.millrace.scheduler.rules.PauseRules;
import org.millrace.scheduler.rules.PreemptionRules;
import org.millrace.scheduler.rules.Reconfiguration;
import org.millrace.scheduler.rules.ReservationRules;
import org.millrace.scheduler.rules.UsageChanges;
import org.millrace.scheduler.rules.Vacating;
import org.millrace.scheduler.rules.VnodeChanges;
import org.millrace.scheduler.rules.WindowChanges;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.backfill.BackfillEvent;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.partition.CycleCommand;
import org.millrace.schemas.partition.CycleEvent;
import org.millrace.schemas.partition.LedgerCommand;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.scheduler.SchedulerEvent;
import org.millrace.schemas.scheduler.SchedulerEvent.Allocated;
import org.millrace.schemas.scheduler.SchedulerEvent.DenialsLifted;
import org.millrace.schemas.scheduler.SchedulerEvent.Denied;
import org.millrace.schemas.scheduler.SchedulerEvent.Explained;
import org.millrace.schemas.scheduler.SchedulerEvent.Freed;
import org.millrace.schemas.scheduler.SchedulerEvent.GrantsHeld;
import org.millrace.schemas.scheduler.SchedulerEvent.Offered;
import org.millrace.schemas.scheduler.SchedulerEvent.PassFinished;
import org.millrace.schemas.scheduler.SchedulerEvent.PassPaused;
import org.millrace.schemas.scheduler.SchedulerEvent.Regrouped;
import org.millrace.schemas.scheduler.SchedulerEvent.ReviewScheduled;
import org.millrace.schemas.scheduler.SchedulerEvent.Reviewed;
import org.millrace.schemas.scheduler.SchedulerEvent.Shrunk;
import org.millrace.schemas.scheduler.SchedulerEvent.VnodeRemoved;
import org.millrace.schemas.scheduler.SchedulerEvent.VnodeUpdated;
import org.millrace.schemas.scheduler.SchedulerEvent.Withdrawn;

/** The owner of one partition's ledger and of the order of its waiting jobs. */
public final class SchedulerOwner implements Owner<SchedulerState> {
    private final Rules<SchedulerState> rules = Rules.<SchedulerState>of(OwnerKind.SCHEDULER)
            .with(UsageChanges::addTo)
            .with(DynamicReports::addTo)
            .with(AlternativeRules::addTo)
            .with(ReservationRules::addTo)
            .with(ChangeOrders::addTo)
            .with(PauseRules::addTo)
            .with(PreemptionRules::addTo)
            .on(SchedulerCommand.Offer.class, JobOffers::offer)
            .on(SchedulerCommand.Withdraw.class, JobOffers::withdraw)
            .on(SchedulerCommand.PlaceNow.class, ForcedRuns::placeNow)
            .on(SchedulerCommand.Free.class, Vacating::free)
            .on(SchedulerCommand.Shrink.class, Vacating::shrink)
            .on(SchedulerCommand.Retime.class, Vacating::retime)
            .on(SchedulerCommand.UpdateNode.class, VnodeChanges::update)
            .on(SchedulerCommand.GiveUpNode.class, VnodeChanges::giveUp)
            .on(LedgerCommand.ReleaseNode.class, VnodeChanges::release)
            .on(LedgerCommand.CheckRelease.class, NodeReleases::check)
            .on(SchedulerCommand.FailNode.class, VnodeChanges::fail)
            .on(SchedulerCommand.SettleGrants.class, GrantReplies::settle)
            .on(SchedulerCommand.RetryGrants.class, (state, command, step) -> GrantReplies.retry(state, step))
            .on(SchedulerCommand.ContinuePass.class, SchedulingPass::resume)
            .on(CycleCommand.CycleNow.class, (state, command, step) -> SchedulingPass.runAtOnce(state, step))
            .apply(
                    CycleEvent.GapBegan.class,
                    (state, event, at) -> state.cycleGap().began(at))
            .apply(
                    CycleEvent.CyclePostponed.class,
                    (state, event, at) -> state.cycleGap().postponed(event.until()))
            .apply(
                    CycleEvent.GapEnded.class,
                    (state, event, at) -> state.cycleGap().ended())
            .apply(VnodeUpdated.class, (state, event, at) -> state.ledger().put(event.node()))
            .apply(VnodeRemoved.class, (state, event, at) -> state.ledger().removeNode(event.name()))
            .apply(Allocated.class, (state, event, at) -> state.allocate(event.holding(), at))
            .apply(
                    SchedulerEvent.Retimed.class,
                    (state, event, at) -> state.retime(event.allocation(), event.amounts()))
            .apply(GrantsHeld.class, (state, event, at) -> event.allocations().forEach(state::holdGrant))
            .apply(Shrunk.class, (state, event, at) -> state.shrink(event.kept(), event.amounts()))
            .apply(Freed.class, (state, event, at) -> event.allocations().forEach(state::free))
            .apply(Offered.class, (state, event, at) -> state.offer(event.candidate(), event.starts(), at))
            .apply(Withdrawn.class, (state, event, at) -> state.backlog().withdraw(event.job()))
            .apply(Regrouped.class, (state, event, at) -> state.backlog().regroup(event.grouping()))
            .apply(Explained.class, (state, event, at) -> state.explain(event.job(), event.request(), event.reason()))
            .apply(Denied.class, (state, event, at) -> state.deny(event.job(), event.request(), event.reason()))
            .apply(
                    DenialsLifted.class,
                    (state, event, at) -> state.backlog().classes().liftDenials())
            .apply(
                    BackfillEvent.Estimated.class,
                    (state, event, at) -> state.topJobs().put(event.top()))
            .apply(
                    BackfillEvent.EstimateDropped.class,
                    (state, event, at) -> state.topJobs().remove(event.job()))
            .apply(
                    BackfillEvent.WindowsWatched.class,
                    (state, event, at) -> state.windowWatch().set(event.due()))
            .apply(PassPaused.class, (state, event, at) -> state.agenda().setPassUnfinished(true))
            .apply(PassFinished.class, (state, event, at) -> state.agenda().setPassUnfinished(false))
            .apply(ReviewScheduled.class, (state, event, at) -> state.agenda().scheduleReview(event.due()))
            .apply(Reviewed.class, (state, event, at) -> state.agenda().reviewed(event.through(), at))
            .build();

    private final boolean reviews;

    public SchedulerOwner() {
        this(true);
    }

    private SchedulerOwner(boolean reviews) {
        this.reviews = reviews;
    }

    /** For simulations. It starts the same jobs, but does not keep the comments of waiting ones up to date. */
    public static SchedulerOwner withoutReviews() {
        return new SchedulerOwner(false);
    }

    @Override
    public OwnerKind kind() {
        return OwnerKind.SCHEDULER;
    }

    @Override
    public SchedulerState open(Store store) {
        return new SchedulerState(store);
    }

    @Override
    public Rules<SchedulerState> rules() {
        return rules;
    }

    @Override
    public Optional<Instant> nextDeadline(SchedulerState state, Config config) {
        return Stream.of(
                        state.agenda().nextReview().filter(due -> reviews),
                        state.cycleGap().nextCycle(),
                        UsageChanges.nextDue(state),
                        state.backlog().deferrals().next(),
                        state.preemptions().nextDue(),
                        state.windowWatch().due())
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
    }

    @Override
    public void onDeadline(SchedulerState state, Step step) {
        UsageChanges.onDeadline(state, step);
        AlternativeRules.onDeadline(state, step);
        WindowChanges.onDeadline(state, step);
        PreemptionRules.onDeadline(state, step);
        if (state.cycleGap().nextCycle().filter(due -> !due.isAfter(step.now())).isPresent()) {
            Vacating.refill(state, step);
        }
        if (reviews
                && state.agenda()
                        .nextReview()
                        .filter(due -> !due.isAfter(step.now()))
                        .isPresent()) {
            Reviews.reviewSome(state, step);
        }
    }

    @Override
    public void onConfigured(SchedulerState state, Config before, Step step) {
        Reconfiguration.adopt(state, before, step);
    }
}
