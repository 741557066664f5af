package org.millrace.commands.job.queue;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.millrace.commands.job.depend.Declarations;
import org.millrace.commands.job.depend.DependencyChecks;
import org.millrace.commands.job.step.CountReports;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.Dependencies;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Terms;

/** Takes in the new jobs and changes that admission has approved, once their dependencies have been checked. */
public final class Approvals {
    private Approvals() {}

    public static void receive(JobStep jobs, JobCommand.Approved approved) {
        Layout layout = jobs.step().layout();
        Map<ShardId, Long> otherShards = new LinkedHashMap<>();
        for (Dependencies.Entry entry : declared(approved).entries()) {
            otherShards.putIfAbsent(
                    layout.shardOf(Address.job(entry.job().number())),
                    entry.job().number());
        }
        otherShards.remove(jobs.step().shard());
        if (otherShards.isEmpty()) {
            take(jobs, approved);
        } else {
            passOn(jobs, approved, List.copyOf(otherShards.values()));
        }
    }

    public static void checkOnTheWay(JobStep jobs, JobCommand.CheckDependencies command) {
        List<Long> via = command.via();
        if (via.isEmpty()) {
            take(jobs, command.approved());
        } else if (passesCheck(jobs, command.approved())) {
            passOn(jobs, command.approved(), List.copyOf(via.subList(1, via.size())));
        }
    }

    private static void passOn(JobStep jobs, JobCommand.Approved approved, List<Long> via) {
        long next = via.isEmpty() ? approved.job().number() : via.get(0);
        jobs.step().handOver(Address.job(next), new JobCommand.CheckDependencies(approved, via));
    }

    /** A refusal must give back what admission has counted, so it cannot simply be thrown. */
    private static boolean passesCheck(JobStep jobs, JobCommand.Approved approved) {
        try {
            Identity asker = jobs.step().origin().map(Origin::caller).orElse(approved.owner());
            DependencyChecks.checkHere(jobs, approved.job(), asker, declared(approved));
            return true;
        } catch (PbsException refusal) {
            CountReports.correct(jobs.step(), approved.counts(), List.of());
            jobs.refuse(refusal);
            return false;
        }
    }

    private static void take(JobStep jobs, JobCommand.Approved approved) {
        if (!passesCheck(jobs, approved)) {
            return;
        }
        if (approved instanceof JobCommand.Create create) {
            create(jobs, create);
        } else {
            Revisions.revise(jobs, (JobCommand.Revise) approved);
        }
    }

    private static void create(JobStep jobs, JobCommand.Create create) {
        Terms terms = Routing.terms(jobs.config(), create.owner(), create.spec());
        jobs.emit(new JobEvent.Created(create.job(), create.owner(), terms, create.payload()));
        Job job = jobs.state().get(create.job());
        CountReports.correct(jobs.step(), create.counts(), List.of(job.tally()));
        Declarations.declare(jobs, job);
        Routing.retryLater(jobs, job);
        jobs.step().answer(Answer.of(jobs.name(job.id())));
    }

    /** The dependencies that are new with this approval. */
    private static Dependencies declared(JobCommand.Approved approved) {
        if (approved instanceof JobCommand.Revise revise && !Revisions.changesDependencies(revise)) {
            return Dependencies.NONE;
        }
        return Declarations.of(approved.spec());
    }
}
