package org.millrace.scheduler.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.partition.Partitions;
import org.millrace.owner.Step;
import org.millrace.scheduler.calendar.Calendar;
import org.millrace.scheduler.pass.PoolMessages;
import org.millrace.scheduler.pass.Reviews;
import org.millrace.scheduler.placement.NamedVnodes;
import org.millrace.scheduler.placement.Pick;
import org.millrace.scheduler.policy.Applicant;
import org.millrace.scheduler.policy.WaitComments;
import org.millrace.scheduler.state.Planner;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.scheduler.supply.Levels;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.partition.HandoverCommand;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.scheduler.Holding.GrantState;
import org.millrace.schemas.scheduler.SchedulerCommand;
import org.millrace.schemas.scheduler.SchedulerEvent;
import org.millrace.schemas.scheduler.WaitReason;

/** {@code qrun}: one job is placed at once, whatever the order, the switches and the limits say. */
public final class ForcedRuns {
    private ForcedRuns() {}

    public static void placeNow(SchedulerState state, SchedulerCommand.PlaceNow command, Step step) {
        String vnodes = command.vnodes();
        if (vnodes == null) {
            placeAnywhere(command.candidate(), command.request(), state, step);
        } else {
            placeOn(vnodes, command.candidate(), Objects.requireNonNullElse(command.request(), 0), state, step);
        }
        Reviews.schedule(state, step);
    }

    static JobCommand.Start start(Holding holding) {
        return new JobCommand.Start(holding.job(), holding.version(), List.of(holding.allocation()), true);
    }

    static PbsException refusal(String comment) {
        return PbsError.RESOURCE_UNAVAILABLE
                .saying(comment)
                .advising("qrun -H VNODES starts a job whether or not there is room");
    }

    private static void placeAnywhere(Candidate candidate, @Nullable Integer only, SchedulerState state, Step step) {
        Planner planner = state.planner(step);
        Calendar calendar = planner.calendar(step.now());
        List<WaitReason> reasons = new ArrayList<>();
        int end = only == null ? candidate.requests().size() : only + 1;
        for (int request = only == null ? 0 : only; request < end; request++) {
            Applicant applicant = planner.policy().applicant(candidate, request);
            Optional<WaitReason> obstacle =
                    planner.policy().checkResources(applicant, state.ledger().running());
            if (obstacle.isEmpty()) {
                obstacle = planner.lackOfVnodes(candidate, request, calendar);
            }
            if (obstacle.isEmpty()) {
                Allocation allocation =
                        planner.place(candidate, request, calendar).orElseThrow();
                boolean pooled = planner.needsGrant(candidate.holder(), applicant.amounts());
                allocate(candidate, allocation, applicant.amounts(), pooled ? GrantState.ASKED : GrantState.NONE, step);
                return;
            }
            reasons.add(obstacle.get());
        }
        WaitReason first =
                reasons.stream().filter(reason -> !reason.never()).findFirst().orElse(reasons.get(0));
        throw refusal(WaitComments.of(first));
    }

    /** Pools are overdrawn here just as vnodes are, so admission is told and not asked. */
    private static void placeOn(String vnodes, Candidate candidate, int request, SchedulerState state, Step step) {
        NamedVnodes named = new NamedVnodes(state.ledger(), step.config().resources());
        Optional<String> foreign = named.firstForeign(vnodes);
        if (foreign.isPresent() && Partitions.all(step.config()).size() > 1) {
            step.handOver(
                    Address.node(foreign.get()),
                    new HandoverCommand.RefuseForeignNode(
                            foreign.get(), step.shard().partition()));
            return;
        }
        Planner planner = state.planner(step);
        List<Pick> picks = named.read(vnodes, candidate.requests().get(request));
        requireSuitable(picks, candidate, request, state, step);
        Allocation allocation = planner.placer()
                .allocate(
                        step.shard().partition(), request, candidate.requests().get(request), picks)
                .orElseThrow(() -> PbsError.TOO_LARGE.exception().advising("name fewer vnodes or fewer GPUs"));
        SortedMap<String, Long> amounts =
                new TreeMap<>(planner.policy().applicant(candidate, request).amounts());
        amounts.putAll(picks.stream()
                .flatMap(pick -> pick.amounts().stream())
                .collect(Collectors.toMap(Allocation.Amount::resource, Allocation.Amount::amount, Levels::sum)));
        boolean pooled = planner.needsGrant(candidate.holder(), amounts);
        allocate(candidate, allocation, amounts, pooled ? GrantState.HELD : GrantState.NONE, step);
    }

    /** An operator may overcommit a vnode, but not run a job on the wrong values or change them under another. */
    private static void requireSuitable(
            List<Pick> picks, Candidate candidate, int request, SchedulerState state, Step step) {
        Planner planner = state.planner(step);
        picks.stream()
                .map(pick -> pick.vnode().name())
                .filter(state.ledger()::isLocked)
                .findFirst()
                .map(vnode -> "vnode " + vnode + " is being provisioned for another job")
                .or(() -> planner.placer()
                        .changes(candidate.requests().get(request), picks)
                        .fault(planner.calendar(step.now())
                                .atPresent(candidate.holder().queue())))
                .ifPresent(fault -> {
                    throw PbsError.CANNOT_PROVISION.exception().advising(fault);
                });
    }

    private static void allocate(
            Candidate candidate, Allocation allocation, SortedMap<String, Long> amounts, GrantState grant, Step step) {
        boolean answeredLater = grant == GrantState.ASKED && step.origin().isPresent();
        Holding holding = new Holding(
                allocation,
                candidate.job(),
                candidate.version(),
                candidate.holder(),
                amounts,
                candidate.requests().get(allocation.request()).place().sharing(),
                true,
                grant,
                answeredLater ? step.defer() : null);
        step.emit(new SchedulerEvent.Allocated(holding));
        if (grant == GrantState.ASKED) {
            PoolMessages.ask(List.of(holding.claim()), step);
            return;
        }
        if (grant == GrantState.HELD) {
            PoolMessages.declare(List.of(holding.claim()), step);
        }
        step.handOver(Address.job(candidate.job().number()), start(holding));
    }
}
