package org.millrace.commands.job.step;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.millrace.commands.job.state.JobState;
import org.millrace.commands.mail.JobMail;
import org.millrace.model.config.Config;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobId;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.SchedulerCommand;

/**
 * One decision of a job shard. Deciders say only what happens to jobs: when they are done, this tells the schedulers
 * and admission what follows from it.
 */
public final class JobStep {
    private final JobState state;
    private final Step step;
    private final Offers offers = new Offers();
    private final SortedMap<String, List<Long>> freed = new TreeMap<>();

    private JobStep(JobState state, Step step) {
        this.state = state;
        this.step = step;
    }

    public static void run(JobState state, Step step, Consumer<JobStep> decider) {
        JobStep jobs = new JobStep(state, step);
        decider.accept(jobs);
        // Offers go first, so that what is freed goes to the jobs that now want it.
        jobs.offers.update(state, step);
        jobs.freed.forEach((partition, ids) ->
                step.send(Address.scheduler(partition), new SchedulerCommand.Free(List.copyOf(ids))));
        CountReports.reportIfDue(state, step);
    }

    public JobState state() {
        return state;
    }

    public Step step() {
        return step;
    }

    public Config config() {
        return step.config();
    }

    public Instant now() {
        return step.now();
    }

    public void emit(JobEvent event) {
        if (event instanceof JobEvent.OfJob ofJob) {
            offers.willChange(state, ofJob.job().number());
        }
        if (event instanceof JobEvent.Started started && !started.forced()) {
            offers.used(started.job().number());
        }
        step.emit(event);
    }

    public JobMail mail() {
        return new JobMail(state.outbox(), step);
    }

    /** Sends to the shard of the job with this number. */
    public void send(long job, JobCommand command) {
        step.send(Address.job(job), command);
    }

    public void free(Allocation allocation) {
        freed.computeIfAbsent(allocation.partition(), partition -> new ArrayList<>())
                .add(allocation.id());
    }

    /** Refuses the request but, unlike throwing, keeps what the step has done. */
    public void refuse(PbsException refusal) {
        step.answer(Answer.refusing(refusal));
    }

    /** The id as users see it. */
    public String name(JobId job) {
        return job.at(config().serverName());
    }
}
