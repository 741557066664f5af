package org.millrace.commands.job.run;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.job.depend.Links;
import org.millrace.commands.job.depend.RunOneMembers;
import org.millrace.commands.job.queue.Repartitioning;
import org.millrace.commands.job.state.Takers;
import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.JobStep;
import org.millrace.commands.job.step.Offers;
import org.millrace.model.access.Role;
import org.millrace.model.config.HookEvent;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobId;
import org.millrace.model.policy.Scheds;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.SchedulerCommand;

/** Accepts or refuses the starts that schedulers propose. Nothing else starts a job. */
public final class Starts {
    private Starts() {}

    public static void runNow(JobStep jobs, JobCommand.RunNow command) {
        jobs.step().require(Role.OPERATOR);
        Repartitioning.follow(jobs, command.job().number());
        Job job = Access.single(jobs, command.job());
        Job whole = jobs.state().get(job.id().parent());
        if (!Takers.canBeForced(job, whole)) {
            throw PbsError.BAD_STATE.exception();
        }
        String partition = job.terms().partition();
        if (partition == null) {
            throw PbsError.INVALID_REQUEST
                    .exception()
                    .advising("the job is in a routing queue; move it to an execution queue first");
        }
        if (command.vnodes() == null && !whole.phase().isReady()) {
            throw PbsError.BAD_STATE.exception().advising("release the job, or say where to run it with -H");
        }
        if (command.vnodes() == null && Scheds.serving(jobs.config(), partition).isEmpty()) {
            throw PbsError.NO_SCHEDULER
                    .exception()
                    .advising("no sched serves partition " + partition + "; create one, or use -H");
        }
        Candidate candidate = Offers.candidate(job, jobs.now());
        jobs.step()
                .handOver(
                        Address.scheduler(partition),
                        new SchedulerCommand.PlaceNow(
                                candidate, command.vnodes(), requestOf(job, command.alternative())));
    }

    private static @Nullable Integer requestOf(Job job, @Nullable Integer alternative) {
        int count = job.spec().requests().size();
        if (alternative != null && (alternative < 1 || alternative > count)) {
            throw PbsError.BAD_VALUE
                    .about("alternative")
                    .advising(count == 1 ? "the job has only one request" : "the job has alternatives 1 to " + count);
        }
        return alternative == null ? null : alternative - 1;
    }

    public static void start(JobStep jobs, JobCommand.Start start) {
        Repartitioning.follow(jobs, start.job().number());
        List<JobId> starting = Takers.of(jobs.state(), start);
        if (!starting.isEmpty() && start.clearance() == null && HookEvent.RUNJOB.isHookedIn(jobs.config())) {
            PendingStarts.hold(jobs, start);
            return;
        }
        Long group = starting.isEmpty()
                ? null
                : groupToAsk(jobs.state().get(start.job().parent()));
        if (group == null) {
            accept(jobs, start, starting);
        } else {
            jobs.step().handOver(Address.job(group), new JobCommand.ClaimTurn(group, start));
        }
    }

    /** A job of a {@code runone} group starts only once the group's shard has given it the turn. */
    public static void settleTurn(JobStep jobs, JobCommand.SettleTurn command) {
        JobCommand.Start start = command.start();
        JobId member = start.job().parent();
        Repartitioning.follow(jobs, member.number());
        boolean mayRun = command.granted()
                || jobs.state().find(member).filter(Job::hasTurn).isPresent();
        List<JobId> starting = mayRun ? Takers.of(jobs.state(), start) : List.of();
        accept(jobs, start, starting);
        if (!mayRun) {
            RunOneMembers.standBy(jobs, new JobCommand.StandBy(member, true));
        } else if (command.granted() && starting.isEmpty()) {
            jobs.send(command.group(), new JobCommand.YieldTurn(command.group(), member));
        }
    }

    private static @Nullable Long groupToAsk(Job job) {
        return job.hasTurn() ? null : job.waits().runOneGroup();
    }

    private static void accept(JobStep jobs, JobCommand.Start start, List<JobId> starting) {
        List<Allocation> allocations = start.allocations();
        allocations.subList(starting.size(), allocations.size()).forEach(jobs::free);
        if (starting.isEmpty()) {
            jobs.refuse(PbsError.BAD_STATE.exception());
            return;
        }
        Job whole = jobs.state().get(starting.get(0).parent());
        if (whole.id().array() && !whole.hasStarted()) {
            jobs.emit(new JobEvent.ArrayBegan(whole.id()));
            jobs.mail().began(whole);
        }
        for (int i = 0; i < starting.size(); i++) {
            Job job = whole.id().array() ? jobs.state().get(starting.get(i)) : whole;
            jobs.emit(new JobEvent.Started(
                    job.id(), job.progress().runCount() + 1, allocations.get(i), start.forced(), start.clearance()));
            if (allocations.get(i).needsProvisioning()) {
                ProvisioningRuns.begin(jobs, job.id(), allocations.get(i));
            } else {
                jobs.mail().began(job);
            }
        }
        if (whole.waits().linked()
                && !whole.hasStarted()
                && jobs.state().get(whole.id()).phase() != Phase.PROVISIONING) {
            Links.notifyDependents(jobs, new JobCommand.NotifyDependents(whole.id(), null));
        }
    }
}
