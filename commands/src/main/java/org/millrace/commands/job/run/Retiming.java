package org.millrace.commands.job.run;

import java.util.Objects;
import org.millrace.model.resource.ValueType;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.scheduler.SchedulerCommand;

/** Keeps a scheduler's calendar true to the walltime of a job that is changed while it runs. */
public final class Retiming {
    private Retiming() {}

    public static void tellScheduler(Job before, Job after, Step step) {
        after.run().map(Run::allocation).ifPresent(allocation -> {
            String walltime = after.request().resources().get("walltime");
            if (!Objects.equals(walltime, before.request().resources().get("walltime"))) {
                Long seconds = walltime == null ? null : ValueType.DURATION.amount(walltime);
                step.send(
                        Address.scheduler(allocation.partition()),
                        new SchedulerCommand.Retime(allocation.id(), seconds));
            }
        });
    }
}
