package org.millrace.commands.mail;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.millrace.model.access.Identity;
import org.millrace.model.resource.Durations;
import org.millrace.model.resource.Size;
import org.millrace.owner.Step;
import org.millrace.schemas.job.Deletion;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEnd;
import org.millrace.schemas.run.Usage;

/** Writes to a job's people at the points that its {@code Mail_Points} asks for, in PBS's words. */
public record JobMail(Outbox outbox, Step step) {
    private static final String ABORTED = "Aborted by PBS Server";

    public void began(Job job) {
        if (wants(job, "b")) {
            write(job, List.of("Begun execution"));
        }
    }

    public void finished(Job job, JobEnd end) {
        Optional<String> cutShort = cutShort(job, end);
        boolean ran = end.exitStatus() != null;
        boolean lostOutput = Objects.equals(end.stagedOut(), false);
        if (cutShort.isPresent() && (ran ? takesBadNews(job) : wants(job, "a"))) {
            write(job, report(List.of(ABORTED, cutShort.get()), end));
        } else if (lostOutput && takesBadNews(job)) {
            write(job, report(List.of("Post job file processing error", end.note()), end));
        } else if (ran && wants(job, "e")) {
            write(job, report(List.of("Execution terminated", end.note()), end));
        }
    }

    /** The server has put a hold on it, since it cannot be started. */
    public void held(Job job, String reason) {
        if (takesBadNews(job)) {
            write(job, List.of("Held by PBS Server", reason));
        }
    }

    /** @param what the job, or some of its subjobs */
    public void deleted(Job job, String what, Identity by) {
        if (!step.config().isSameUser(by, job.owner()) && takesBadNews(job)) {
            write(job, List.of(what + " to be deleted at request of " + by));
        }
    }

    /** Why the job ended, if that was neither its own doing nor a person's. */
    private static Optional<String> cutShort(Job job, JobEnd end) {
        Deletion deletion = job.progress().deletion();
        Integer status = end.exitStatus();
        return switch (end.cause()) {
            case ABORTED, LOST -> Optional.of(end.note());
            case EXITED -> Optional.of(end.note()).filter(note -> status != null && status < 0);
            case DELETED ->
                Optional.ofNullable(deletion)
                        .map(Deletion::by)
                        .filter(by -> by.startsWith("Server@") || by.startsWith("Scheduler@"))
                        .map(by -> "Job deleted at request of " + by);
        };
    }

    private static List<String> report(List<String> news, JobEnd end) {
        List<String> lines = new ArrayList<>(news);
        lines.removeIf(String::isEmpty);
        if (end.exitStatus() != null) {
            lines.add("Exit_status=" + end.exitStatus());
        }
        Usage used = end.usage();
        if (!used.equals(Usage.NONE)) {
            lines.add("resources_used.cput=" + Durations.format(used.cpuMillis() / 1000));
            lines.add("resources_used.mem=" + Size.inKilobytes(used.memoryBytes()));
            lines.add("resources_used.vmem=" + Size.inKilobytes(used.virtualMemoryBytes()));
            lines.add("resources_used.walltime=" + Durations.format(used.wallMillis() / 1000));
        }
        return lines;
    }

    /** PBS sends such news whatever the points are. Here {@code n} still means none. */
    private static boolean takesBadNews(Job job) {
        return job.id().isSubjob() ? wants(job, "j") : !wants(job, "n");
    }

    private static boolean wants(Job job, String point) {
        String points = job.spec().attributes().getOrDefault("Mail_Points", "a");
        return points.contains(point) && (!job.id().isSubjob() || points.contains("j"));
    }

    private void write(Job job, List<String> news) {
        String id = job.id().at(step.config().serverName());
        List<String> lines = new ArrayList<>(List.of(
                "PBS Job Id: " + id,
                "Job Name:   " + job.spec().attribute("Job_Name").orElse("")));
        lines.addAll(news);
        new Correspondent(job.owner(), job.spec().attributes()).write(outbox, "PBS JOB " + id, lines, step);
    }
}
