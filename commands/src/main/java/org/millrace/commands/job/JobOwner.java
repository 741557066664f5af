package org.millrace.commands.job;

import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.millrace.commands.job.depend.Links;
import org.millrace.commands.job.depend.RunOneGroups;
import org.millrace.commands.job.depend.RunOneMembers;
import org.millrace.commands.job.ending.Deletions;
import org.millrace.commands.job.ending.History;
import org.millrace.commands.job.queue.Approvals;
import org.millrace.commands.job.queue.Holds;
import org.millrace.commands.job.queue.Ordering;
import org.millrace.commands.job.queue.QueueExchange;
import org.millrace.commands.job.queue.Repartitioning;
import org.millrace.commands.job.queue.Revisions;
import org.millrace.commands.job.queue.Routing;
import org.millrace.commands.job.reservation.Reservations;
import org.millrace.commands.job.run.NodeRelease;
import org.millrace.commands.job.run.Notices;
import org.millrace.commands.job.run.PendingStarts;
import org.millrace.commands.job.run.ProvisioningRuns;
import org.millrace.commands.job.run.Reruns;
import org.millrace.commands.job.run.RunEnds;
import org.millrace.commands.job.run.Starts;
import org.millrace.commands.job.run.Teams;
import org.millrace.commands.job.state.JobAppliers;
import org.millrace.commands.job.state.JobState;
import org.millrace.commands.job.step.CountReports;
import org.millrace.commands.job.step.JobStep;
import org.millrace.commands.job.suspension.SuspensionRules;
import org.millrace.commands.job.suspension.Watches;
import org.millrace.commands.mail.Outbox;
import org.millrace.model.config.Config;
import org.millrace.owner.Owner;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.owner.table.Store;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;

/** The owner of the life cycle of jobs. */
public final class JobOwner implements Owner<JobState> {
    private static final int TIMES_AT_ONCE = 200;

    private final Rules<JobState> rules;

    public JobOwner() {
        Rules.Builder<JobState> builder = JobAppliers.addTo(Rules.of(OwnerKind.JOBS));
        Deciders deciders = new Deciders(builder);
        addQueueing(deciders);
        addRunning(deciders);
        addDependencies(deciders);
        Reservations.addTo(builder);
        SuspensionRules.addTo(builder);
        Outbox.addTo(builder, JobState::outbox);
        rules = builder.build();
    }

    private static void addQueueing(Deciders deciders) {
        deciders.on(JobCommand.Create.class, Approvals::receive)
                .on(JobCommand.Revise.class, Approvals::receive)
                .on(JobCommand.CheckDependencies.class, Approvals::checkOnTheWay)
                .on(JobCommand.Hold.class, Holds::hold)
                .on(JobCommand.Release.class, Holds::release)
                .on(JobCommand.Alter.class, Revisions::alter)
                .on(JobCommand.Move.class, Revisions::move)
                .on(JobCommand.RouteRefused.class, Routing::refused)
                .on(JobCommand.ContinueRouting.class, Routing::route)
                .on(JobCommand.ContinueRepartitioning.class, Repartitioning::sweep)
                .on(JobCommand.Order.class, Ordering::order)
                .on(JobCommand.SwapRank.class, Ordering::swap)
                .on(JobCommand.TakeRank.class, Ordering::take)
                .on(JobCommand.OfferPlace.class, QueueExchange::askAdmission)
                .on(JobCommand.TakePlace.class, QueueExchange::take)
                .on(JobCommand.Delete.class, Deletions::delete)
                .on(JobCommand.ContinueDelete.class, Deletions::sweep);
    }

    private static void addRunning(Deciders deciders) {
        deciders.on(JobCommand.RunNow.class, Starts::runNow)
                .on(JobCommand.Start.class, Starts::start)
                .on(JobCommand.SettleStart.class, PendingStarts::settle)
                .on(JobCommand.SettleTurn.class, Starts::settleTurn)
                .on(JobCommand.JoinHosts.class, Teams::join)
                .on(JobCommand.ConfirmHost.class, Teams::confirm)
                .on(JobCommand.EndRun.class, RunEnds::ended)
                .on(JobCommand.NodeFailed.class, RunEnds::nodeFailed)
                .on(JobCommand.NodesReady.class, ProvisioningRuns::ready)
                .on(JobCommand.ProvisioningFailed.class, ProvisioningRuns::failed)
                .on(JobCommand.Rerun.class, Reruns::rerun)
                .on(JobCommand.ContinueRerun.class, Reruns::sweep)
                .on(JobCommand.Signal.class, Notices::signal)
                .on(JobCommand.Message.class, Notices::message)
                .on(JobCommand.ContinueNotices.class, Notices::sweep)
                .on(JobCommand.ConfirmNotices.class, Notices::confirm)
                .on(JobCommand.ReleaseNodes.class, NodeRelease::release)
                .on(JobCommand.KeepNodes.class, NodeRelease::keep);
    }

    private static void addDependencies(Deciders deciders) {
        deciders.on(JobCommand.AddLinks.class, Links::add)
                .on(JobCommand.RemoveLinks.class, Links::remove)
                .on(JobCommand.BreakLinks.class, Links::breakOff)
                .on(JobCommand.NotifyDependents.class, Links::notifyDependents)
                .on(JobCommand.JoinRunOne.class, RunOneMembers::join)
                .on(JobCommand.StandBy.class, RunOneMembers::standBy)
                .on(JobCommand.LoseRunOne.class, RunOneMembers::lose)
                .on(JobCommand.EnrolInRunOne.class, RunOneGroups::enrol)
                .on(JobCommand.ClaimTurn.class, RunOneGroups::claim)
                .on(JobCommand.YieldTurn.class, RunOneGroups::giveBack)
                .on(JobCommand.LeaveRunOne.class, RunOneGroups::leave);
    }

    @Override
    public OwnerKind kind() {
        return OwnerKind.JOBS;
    }

    @Override
    public JobState open(Store store) {
        return new JobState(store);
    }

    @Override
    public Rules<JobState> rules() {
        return rules;
    }

    @Override
    public Optional<Instant> nextDeadline(JobState state, Config config) {
        return Stream.of(
                        state.executionTimes().earliest(),
                        state.backoffs().earliest(),
                        state.routingTime(),
                        state.watches().nextDue(),
                        state.outbox().nextExpiry(),
                        state.reservations().deadlines().earliest(),
                        CountReports.due(state, config),
                        History.due(state, config))
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
    }

    @Override
    public void onDeadline(JobState state, Step step) {
        JobStep.run(state, step, jobs -> {
            for (long number : state.executionTimes().until(step.now(), TIMES_AT_ONCE)) {
                jobs.emit(new JobEvent.ExecutionTimeReached(
                        state.find(number).orElseThrow().id()));
            }
            PendingStarts.endBackoffsThatAreDue(jobs);
            Watches.endThoseThatAreDue(jobs);
            Routing.retryIfDue(jobs);
            Reservations.attendToWhatIsDue(jobs);
            History.purgeWhatIsDue(jobs);
            state.outbox().dropExpired(step);
        });
    }

    @Override
    public void onConfigured(JobState state, Config before, Step step) {
        JobStep.run(state, step, Reservations::offerThoseThatWait);
        JobStep.run(state, step, jobs -> {
            Repartitioning.onConfigured(jobs, before);
            Routing.routeAll(jobs);
        });
    }

    /** Runs each decider in a {@link JobStep}. */
    private record Deciders(Rules.Builder<JobState> builder) {
        <C extends Command> Deciders on(Class<C> type, BiConsumer<JobStep, C> decider) {
            builder.on(type, (state, command, step) -> JobStep.run(state, step, jobs -> decider.accept(jobs, command)));
            return this;
        }
    }
}
