package org.millrace.commands.job.queue;

import java.util.Collections;
import java.util.List;
import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.CountReports;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.config.HookEvent;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.admission.AdmissionCommand.Review;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;

/** {@code qorder} across queues: two moves that admission judges together, and each job's shard then makes. */
public final class QueueExchange {
    private QueueExchange() {}

    /** At the second job's shard. */
    static void propose(JobStep jobs, Job second, JobCommand.SwapRank command) {
        if (HookEvent.MOVEJOB.isHookedIn(jobs.config())) {
            throw PbsError.INVALID_REQUEST
                    .exception()
                    .advising("the jobs are in different queues and a movejob hook must see each move, so use qmove");
        }
        jobs.step()
                .handOver(
                        Address.job(command.first().number()),
                        new JobCommand.OfferPlace(JobRef.to(command.first()), move(second, command.queue())));
    }

    /** At the first job's shard. */
    public static void askAdmission(JobStep jobs, JobCommand.OfferPlace offer) {
        Job first = Access.whole(jobs, offer.job());
        Review second = offer.other();
        if (!first.spec().queue().equals(second.destination())) {
            throw changedMeanwhile(jobs, first.id());
        }
        jobs.step()
                .handOver(
                        Address.ADMISSION,
                        new AdmissionCommand.ReviewExchange(
                                move(first, second.spec().queue()), second));
    }

    /** At the first job's shard. From here on the second move is one like any other, and gives the answer. */
    public static void take(JobStep jobs, JobCommand.TakePlace command) {
        JobCommand.Revise first = command.first();
        JobCommand.Revise second = command.second();
        if (jobs.state()
                .find(first.job())
                .filter(job -> Revisions.isCurrent(job, first.review()))
                .isPresent()) {
            Revisions.revise(jobs, first);
            jobs.step().handOver(Address.job(second.job().number()), second);
        } else {
            CountReports.correct(jobs.step(), first.counted(), List.of());
            CountReports.correct(jobs.step(), second.counted(), List.of());
            jobs.refuse(changedMeanwhile(jobs, first.job()));
        }
    }

    private static Review move(Job job, String queue) {
        if (!Revisions.allows(job, queue)) {
            throw PbsError.BAD_STATE.exception();
        }
        return Revisions.review(job, Collections.emptySortedMap(), queue);
    }

    private static PbsException changedMeanwhile(JobStep jobs, JobId job) {
        return PbsError.BAD_STATE.exception().advising(jobs.name(job) + " changed meanwhile, so neither job moved");
    }
}
