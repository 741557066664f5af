package org.millrace.commands.job.shown;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.millrace.schemas.job.Deletion;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEnd;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.job.Progress;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.suspension.Suspensions;

/** The {@code comment} that a job's own life gives it. Why a queued job is not running is its scheduler's to say. */
public final class JobComments {
    private static final DateTimeFormatter START = DateTimeFormatter.ofPattern("EEE MMM dd 'at' HH:mm", Locale.ENGLISH);

    private JobComments() {}

    /**
     * A comment that an operator has set is shown until something goes wrong or the job ends.
     *
     * @param vnodes writes an allocation as the reader may see it
     */
    public static Optional<String> of(Job job, ZoneId zone, Function<Allocation, String> vnodes) {
        Progress progress = job.progress();
        String start = start(job, zone, vnodes);
        if (progress.end() != null) {
            return Optional.of(
                    joined(ending(job, progress.end(), start), progress.end().note()));
        }
        if (progress.deletion() != null) {
            return Optional.of(
                    after(start, "being deleted by " + progress.deletion().by()));
        }
        String state = job.run()
                .flatMap(run -> suspension(run.suspensions()))
                .map(how -> after(start, how))
                .orElse(start);
        return Stream.of(progress.note(), job.spec().attribute("comment").orElse(""), state)
                .filter(text -> !text.isEmpty())
                .findFirst();
    }

    /** A job whose vnode failed provisioning often waits because that vnode is offline, so both are said. */
    public static String whileWaiting(Job job, String schedulersReason) {
        Progress progress = job.progress();
        return progress.failedProvisions() == 0 || progress.note().isEmpty()
                ? schedulersReason
                : schedulersReason + " (" + progress.note() + ")";
    }

    private static Optional<String> suspension(Suspensions suspensions) {
        return Optional.ofNullable(suspensions.current())
                .filter(suspension -> suspension.stopped() != null)
                .map(suspension -> switch (suspension.cause()) {
                    case PREEMPTION -> "preempted; it resumes when there is room";
                    case MAINTENANCE -> "suspended for maintenance";
                    case SIGNAL -> suspension.resumable() ? "suspended; it resumes when there is room" : "suspended";
                });
    }

    private static String start(Job job, ZoneId zone, Function<Allocation, String> vnodes) {
        Instant at = job.progress().startedAt();
        if (at == null) {
            return "";
        }
        String time = START.format(at.atZone(zone));
        if (job.id().isArrayParent()) {
            return "Job Array Began at " + time;
        }
        if (job.phase() == Phase.PROVISIONING) {
            return "Job provisioning since " + time + " on "
                    + vnodes.apply(job.run().orElseThrow().allocation());
        }
        return job.run()
                .map(run -> "Job run at " + time + " on " + vnodes.apply(run.allocation()))
                .orElse("");
    }

    private static String ending(Job job, JobEnd end, String start) {
        Deletion deletion = job.progress().deletion();
        return switch (end.cause()) {
            case EXITED, LOST -> after(start, job.phase() == Phase.FINISHED ? "finished" : "failed");
            case DELETED -> after(start, deletion == null ? "terminated" : "terminated by " + deletion.by());
            case ABORTED -> "Job deleted";
        };
    }

    private static String after(String start, String outcome) {
        return start.isEmpty() ? "Job " + outcome : start + " and " + outcome;
    }

    private static String joined(String outcome, String note) {
        return note.isEmpty() ? outcome : outcome + ": " + note;
    }
}
