package org.millrace.commands.job.reservation;

import java.util.List;
import org.millrace.commands.job.ending.Deletions;
import org.millrace.commands.job.run.RunEnds;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.reservation.ReservedQueues;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.reservation.ReservationCommand;

/** Deletes the jobs of this shard that a reservation's end takes with it. */
final class Evictions {
    private static final int JOBS_AT_ONCE = 200;

    private Evictions() {}

    static void clearQueue(JobStep jobs, ReservationCommand.ClearQueue command) {
        // By now the reservation may be gone, and an ordinary queue may have its name.
        if (jobs.config()
                .queue(command.queue())
                .filter(ReservedQueues::isReserved)
                .isEmpty()) {
            return;
        }
        List<Job> batch = jobs.state().after(command.after(), JOBS_AT_ONCE);
        for (Job listed : batch) {
            if (listed.spec().queue().equals(command.queue())) {
                jobs.state().find(listed.id()).ifPresent(job -> Deletions.deleteForServer(jobs, job));
            }
        }
        if (batch.size() == JOBS_AT_ONCE) {
            jobs.step()
                    .sendToSelf(new ReservationCommand.ClearQueue(
                            command.queue(), batch.get(JOBS_AT_ONCE - 1).id().number()));
        }
    }

    static void evict(JobStep jobs, ReservationCommand.EvictRun command) {
        RunEnds.holderOf(jobs, command.job(), command.partition(), command.allocation())
                .ifPresent(job -> Deletions.deleteForServer(jobs, job));
    }
}
