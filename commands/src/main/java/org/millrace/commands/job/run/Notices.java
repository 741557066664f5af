package org.millrace.commands.job.run;

import java.util.ArrayList;
import java.util.List;
import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.JobStep;
import org.millrace.commands.job.step.Sweeps;
import org.millrace.commands.job.suspension.SuspendSignals;
import org.millrace.model.error.PbsError;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.run.Notice;
import org.millrace.schemas.suspension.SuspendSignal;

/** Signals and messages, which wait in a run until its agent confirms them. */
public final class Notices {
    private static final int MOST_WAITING = 32;
    private static final int LONGEST_MESSAGE = 2048;
    private static final String SIGCONT = Integer.toString(Signals.number("CONT"));

    private Notices() {}

    public static void signal(JobStep jobs, JobCommand.Signal command) {
        SuspendSignal.named(command.signal())
                .ifPresentOrElse(
                        signal -> SuspendSignals.send(jobs, command.job(), signal),
                        () -> signalProcesses(jobs, command));
    }

    private static void signalProcesses(JobStep jobs, JobCommand.Signal command) {
        Job job = Access.jobOrArray(jobs, command.job());
        post(jobs, job, command.job(), List.of(Notice.Kind.SIGNAL), Integer.toString(Signals.number(command.signal())));
    }

    public static void message(JobStep jobs, JobCommand.Message command) {
        Job job = Access.jobOrArray(jobs, command.job());
        if (job.isInteractive()) {
            throw PbsError.BAD_STATE.exception().advising("an interactive job has no output files to write to");
        }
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

    /** The answer waits for the last subjob, so that it can tell of those whose agents are too far behind. */
    public static void sweep(JobStep jobs, JobCommand.ContinueNotices command) {
        Sweeps.Batch batch = Sweeps.next(jobs, command.sweep());
        List<Job> running = batch.subjobs().stream()
                .filter(subjob -> takes(subjob, command.kinds(), command.text()))
                .filter(subjob -> Sweeps.hadStarted(subjob, command.sweep()))
                .toList();
        List<Job> withRoom = running.stream().filter(Notices::hasRoom).toList();
        withRoom.forEach(subjob -> postOne(jobs, subjob, command.kinds(), command.text()));
        int reached = command.reached() + withRoom.size();
        int passedOver = command.passedOver() + running.size() - withRoom.size();
        if (batch.rest().isPresent()) {
            jobs.step()
                    .handOver(
                            Address.job(command.sweep().array().number()),
                            new JobCommand.ContinueNotices(
                                    batch.rest().orElseThrow(), command.kinds(), command.text(), reached, passedOver));
        } else if (passedOver > 0) {
            jobs.refuse(PbsError.RESOURCE_UNAVAILABLE
                    .exception()
                    .advising("sent to " + reached + " of " + (reached + passedOver) + " running subjobs; the nodes of"
                            + " the rest have yet to take their earlier signals and messages"));
        } else if (reached == 0) {
            jobs.refuse(PbsError.BAD_STATE.exception());
        }
    }

    private static void post(JobStep jobs, Job job, JobRef ref, List<Notice.Kind> kinds, String text) {
        if (job.id().array()) {
            sweep(
                    jobs,
                    new JobCommand.ContinueNotices(Sweeps.begin(jobs, job, Access.indices(ref)), kinds, text, 0, 0));
        } else if (!takes(job, kinds, text)) {
            throw PbsError.BAD_STATE
                    .exception()
                    .advising(job.isAt(Run.Stage.RUNNING) ? "SIGCONT does not resume a suspended job" : "");
        } else if (hasRoom(job)) {
            postOne(jobs, job, kinds, text);
        } else {
            throw PbsError.RESOURCE_UNAVAILABLE
                    .exception()
                    .advising("the job's node has yet to take its earlier signals and messages");
        }
    }

    /** A suspended job takes all but SIGCONT, which would let it run on what it has released. */
    private static boolean takes(Job job, List<Notice.Kind> kinds, String text) {
        boolean continues = kinds.contains(Notice.Kind.SIGNAL) && text.equals(SIGCONT);
        return continues ? job.phase() == Phase.RUNNING : job.isAt(Run.Stage.RUNNING);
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
