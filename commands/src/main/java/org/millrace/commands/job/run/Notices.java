package org.millrace.commands.job.run;

import java.util.ArrayList;
import java.util.List;
import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.JobStep;
import org.millrace.commands.job.step.Sweeps;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.run.Notice;

/** Signals and messages, which wait in a run until its agent confirms them. */
public final class Notices {
    private static final int MOST_WAITING = 32;
    private static final int LONGEST_MESSAGE = 2048;

    private Notices() {}

    public static void signal(JobStep jobs, JobCommand.Signal command) {
        Job job = Access.jobOrArray(jobs, command.job());
        post(jobs, job, command.job(), List.of(Notice.Kind.SIGNAL), Integer.toString(Signals.number(command.signal())));
    }

    public static void message(JobStep jobs, JobCommand.Message command) {
        Job job = Access.jobOrArray(jobs, command.job());
        if (command.text().length() > LONGEST_MESSAGE) {
            throw PbsError.TOO_LARGE.exception().advising("a message may have " + LONGEST_MESSAGE + " characters");
        }
        List<Notice.Kind> kinds = new ArrayList<>();
        if (command.toOutput()) {
            kinds.add(Notice.Kind.OUTPUT);
        }
        if (command.toError() || !command.toOutput()) {
            kinds.add(Notice.Kind.ERROR);
        }
        post(jobs, job, command.job(), List.copyOf(kinds), command.text());
    }

    public static void confirm(JobStep jobs, JobCommand.ConfirmNotices command) {
        RunEnds.running(jobs, command.host(), command.run())
                .filter(job -> waiting(job).stream().anyMatch(notice -> notice.number() <= command.through()))
                .ifPresent(job -> jobs.emit(new JobEvent.NoticesDelivered(job.id(), command.through())));
    }

    /** Subjobs whose agents have fallen too far behind are passed over. */
    public static boolean sweep(JobStep jobs, JobCommand.ContinueNotices command) {
        return Sweeps.advance(
                jobs,
                command.sweep(),
                subjob -> Sweeps.wasRunning(subjob, command.sweep()) && hasRoom(subjob),
                subjob -> postOne(jobs, subjob, command.kinds(), command.text()),
                rest -> new JobCommand.ContinueNotices(rest, command.kinds(), command.text()));
    }

    private static void post(JobStep jobs, Job job, JobRef ref, List<Notice.Kind> kinds, String text) {
        if (job.id().array()) {
            if (!sweep(
                    jobs, new JobCommand.ContinueNotices(Sweeps.begin(jobs, job, Access.indices(ref)), kinds, text))) {
                throw PbsError.BAD_STATE.exception();
            }
        } else if (job.phase() != Phase.RUNNING) {
            throw PbsError.BAD_STATE.exception();
        } else if (hasRoom(job)) {
            postOne(jobs, job, kinds, text);
        } else {
            throw PbsError.RESOURCE_UNAVAILABLE
                    .exception()
                    .advising("the job's node has yet to take its earlier signals and messages");
        }
    }

    private static void postOne(JobStep jobs, Job job, List<Notice.Kind> kinds, String text) {
        int number = job.run().orElseThrow().lastNotice();
        for (Notice.Kind kind : kinds) {
            number++;
            jobs.emit(new JobEvent.NoticePosted(job.id(), new Notice(number, kind, text)));
        }
    }

    private static boolean hasRoom(Job job) {
        return waiting(job).size() < MOST_WAITING;
    }

    private static List<Notice> waiting(Job job) {
        return job.run().orElseThrow().notices();
    }
}
