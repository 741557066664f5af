package org.millrace.commands.job.queue;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.hook.HookGate;
import org.millrace.commands.job.depend.Declarations;
import org.millrace.commands.job.run.Retiming;
import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.CountReports;
import org.millrace.commands.job.step.JobStep;
import org.millrace.commands.job.suspension.Preemptions;
import org.millrace.model.alternative.JobWideParts;
import org.millrace.model.alternative.JsonSelect;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.config.HookEvent;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.admission.AdmissionCommand.Review;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.job.Terms;

/** {@code qalter} and {@code qmove}. Admission judges each change; the shard makes it, if the job is still as it was. */
public final class Revisions {
    private Revisions() {}

    public static void alter(JobStep jobs, JobCommand.Alter command) {
        HookGate.requirePassed(HookEvent.MODIFYJOB, jobs.step());
        ask(jobs, Access.whole(jobs, command.job()), command.changes(), command.requests(), null);
    }

    public static void move(JobStep jobs, JobCommand.Move command) {
        HookGate.requirePassed(HookEvent.MOVEJOB, jobs.step());
        ask(jobs, Access.whole(jobs, command.job()), Collections.emptySortedMap(), List.of(), command.queue());
    }

    /** An array never counts as started: changes are for its waiting subjobs, and the others keep their requests. */
    static Review review(Job job, SortedMap<String, String> changes, @Nullable String destination) {
        return review(job, changes, List.of(), destination);
    }

    private static Review review(
            Job job,
            SortedMap<String, String> changes,
            List<SortedMap<String, String>> requests,
            @Nullable String destination) {
        return new Review(
                job.id(),
                job.version(),
                job.owner(),
                job.spec(),
                job.run().map(run -> run.allocation().request()).orElse(null),
                job.tally(),
                changes,
                requests,
                destination);
    }

    private static void ask(
            JobStep jobs,
            Job job,
            SortedMap<String, String> changes,
            List<SortedMap<String, String>> requests,
            @Nullable String destination) {
        if (allows(job, destination)) {
            jobs.step().handOver(Address.ADMISSION, review(job, changes, requests, destination));
        } else {
            jobs.refuse(PbsError.BAD_STATE.exception());
        }
    }

    /** Whether the job is still as it was when it was reviewed. */
    static boolean isCurrent(Job job, Review review) {
        return job.version() == review.version() && allows(job, review.destination());
    }

    static boolean allows(Job job, @Nullable String destination) {
        return job.phase() != Phase.EXITING && (destination == null || !job.isActive());
    }

    static boolean changesDependencies(JobCommand.Revise revise) {
        return revise.review().changes().keySet().stream().anyMatch(Job.DEPEND::equalsIgnoreCase)
                || !revise.spec()
                        .attribute(Job.DEPEND)
                        .equals(revise.review().spec().attribute(Job.DEPEND));
    }

    static void revise(JobStep jobs, JobCommand.Revise revise) {
        Review review = revise.review();
        Job job = jobs.state().find(review.job()).orElse(null);
        if (job == null || !isCurrent(job, review)) {
            CountReports.correct(jobs.step(), revise.counted(), List.of());
            askAgain(jobs, job, review);
        } else if (changesDependencies(revise) && Declarations.differInRunOne(job.spec(), revise.spec())) {
            CountReports.correct(jobs.step(), revise.counted(), List.of());
            jobs.refuse(PbsError.BAD_DEPENDENCY
                    .exception()
                    .advising("runone can be given only when a job is submitted, and then stays"));
        } else {
            change(jobs, job, revise);
        }
    }

    private static void askAgain(JobStep jobs, @Nullable Job job, Review review) {
        if (job == null) {
            jobs.refuse(PbsError.JOB_FINISHED.exception());
        } else if (jobs.step().origin().isPresent()) {
            ask(jobs, job, review.changes(), review.requests(), review.destination());
        } else {
            Routing.tryToRoute(jobs, job);
        }
    }

    private static List<String> namesChangedBy(JobCommand.Revise revise) {
        Review review = revise.review();
        SortedSet<String> names = new TreeSet<>(review.changes().keySet());
        boolean wasSpeltOut =
                names.removeAll(Set.of("Resource_List." + JsonSelect.NAME, "Resource_List." + JobWideParts.NAME));
        if (wasSpeltOut || !review.requests().isEmpty()) {
            revise.spec()
                    .requests()
                    .forEach(request -> names.addAll(
                            ResourceLists.asAttributes(request.asked()).keySet()));
        }
        return List.copyOf(names);
    }

    private static void change(JobStep jobs, Job before, JobCommand.Revise revise) {
        Terms terms = Routing.terms(jobs.config(), before.owner(), revise.spec());
        List<String> changed = namesChangedBy(revise);
        boolean isMove = revise.review().destination() != null
                || !terms.spec().queue().equals(before.spec().queue());
        if (isMove && !terms.equals(before.terms())) {
            jobs.emit(new JobEvent.Moved(before.id(), before.spec().queue(), terms));
        }
        if (!changed.isEmpty()) {
            jobs.emit(new JobEvent.Altered(before.id(), terms, changed));
        }
        Job after = jobs.state().get(before.id());
        CountReports.correct(
                jobs.step(), revise.counted(), List.of(before.tally().negated(), after.tally()));
        if (changesDependencies(revise)) {
            Declarations.replace(jobs, before.spec(), after);
        }
        Retiming.tellScheduler(before, after, jobs.step());
        Preemptions.followChange(jobs, before, after);
        Routing.retryLater(jobs, after);
    }
}
