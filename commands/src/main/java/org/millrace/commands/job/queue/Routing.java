package org.millrace.commands.job.queue;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.millrace.commands.job.ending.Deletions;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobSpec;
import org.millrace.schemas.job.Terms;

/** Has admission try again with the jobs that wait in routing queues. One timer serves the whole shard. */
public final class Routing {
    private static final int JOBS_AT_ONCE = 100;
    private static final long LONGEST_RETRY_SECONDS = Duration.ofDays(365).toSeconds();

    private Routing() {}

    static Terms terms(Config config, Identity owner, JobSpec spec) {
        boolean isRouting =
                config.queue(spec.queue()).filter(ConfigObject::isRoutingQueue).isPresent();
        Tally.Count weight = Tally.of(owner, spec, 1, 0, config.resources()).all();
        return new Terms(spec, isRouting ? null : Repartitioning.partitionOf(config, spec), weight);
    }

    public static void routeAll(JobStep jobs) {
        route(jobs, new JobCommand.ContinueRouting(-1));
    }

    public static void route(JobStep jobs, JobCommand.ContinueRouting command) {
        List<Job> batch = jobs.state().parked(command.after(), JOBS_AT_ONCE);
        batch.forEach(job -> tryToRoute(jobs, job));
        if (batch.size() == JOBS_AT_ONCE) {
            jobs.step()
                    .sendToSelf(new JobCommand.ContinueRouting(
                            batch.get(JOBS_AT_ONCE - 1).id().number()));
        }
    }

    public static void retryIfDue(JobStep jobs) {
        if (jobs.state().routingTime().filter(due -> !due.isAfter(jobs.now())).isPresent()) {
            jobs.emit(new JobEvent.RoutingScheduled(null));
            routeAll(jobs);
        }
    }

    public static void refused(JobStep jobs, JobCommand.RouteRefused refusal) {
        jobs.state().find(refusal.job()).ifPresent(job -> {
            if (refusal.retry() || job.version() != refusal.version()) {
                retryLater(jobs, job);
            } else {
                Deletions.abort(jobs, job, refusal.reason());
            }
        });
    }

    static void tryToRoute(JobStep jobs, Job job) {
        Terms terms = terms(jobs.config(), job.owner(), job.spec());
        if (job.terms().partition() == null && terms.partition() != null) {
            // Its queue has become an execution queue.
            Terms placed = new Terms(job.spec(), terms.partition(), job.terms().weight());
            jobs.emit(new JobEvent.Moved(job.id(), job.spec().queue(), placed));
        }
        routingFrom(jobs, job)
                .ifPresent(queue -> jobs.step()
                        .send(Address.ADMISSION, Revisions.review(job, Collections.emptySortedMap(), queue.name())));
    }

    /** A stopped queue needs no timer: starting it is a change of configuration, and that tries every job. */
    static void retryLater(JobStep jobs, Job job) {
        routingFrom(jobs, job)
                .flatMap(queue -> queue.number("route_retry_time"))
                .ifPresent(seconds -> {
                    Instant at = jobs.now().plusSeconds(Math.max(1, Math.min(seconds, LONGEST_RETRY_SECONDS)));
                    if (jobs.state()
                            .routingTime()
                            .filter(planned -> !planned.isAfter(at))
                            .isEmpty()) {
                        jobs.emit(new JobEvent.RoutingScheduled(at));
                    }
                });
    }

    private static Optional<ConfigObject> routingFrom(JobStep jobs, Job job) {
        return job.terms().partition() != null
                ? Optional.empty()
                : jobs.config()
                        .queue(job.spec().queue())
                        .filter(queue -> queue.isRoutingQueue() && queue.flag("started"));
    }
}
