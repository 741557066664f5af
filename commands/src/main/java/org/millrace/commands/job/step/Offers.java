package org.millrace.commands.job.step;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.job.state.JobState;
import org.millrace.model.job.JobId;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobSpec;
import org.millrace.schemas.scheduler.Candidate;
import org.millrace.schemas.scheduler.SchedulerCommand;

/**
 * Keeps what a scheduler has left of a job's offer equal to {@link Job#startable}. Nothing needs storing for that: any
 * change that lowers the number, other than an offered start, raises the job's version.
 */
public final class Offers {
    private final SortedMap<Long, Outstanding> before = new TreeMap<>();

    private record Outstanding(
            JobId job, long version, @Nullable String partition, int starts) {
        static final Outstanding NONE = new Outstanding(JobId.of(0), 0, null, 0);

        static Outstanding of(Job job) {
            return new Outstanding(job.id(), job.version(), job.terms().partition(), job.startable());
        }

        Outstanding lessOne() {
            return new Outstanding(job, version, partition, starts - 1);
        }
    }

    Offers() {}

    public static Candidate candidate(Job job, Instant now) {
        JobSpec spec = job.spec();
        int priority = spec.attribute("Priority").map(Integer::parseInt).orElse(0);
        Instant since = Objects.requireNonNullElse(job.times().eligible(), now);
        return new Candidate(
                job.id(),
                job.version(),
                job.holder(),
                spec.rank(),
                priority,
                since,
                spec.requests(),
                job.isRerunnable());
    }

    void willChange(JobState state, long number) {
        before.computeIfAbsent(
                number, first -> state.find(number).map(Outstanding::of).orElse(Outstanding.NONE));
    }

    void used(long number) {
        before.computeIfPresent(number, (same, outstanding) -> outstanding.lessOne());
    }

    void update(JobState state, Step step) {
        before.forEach((number, left) -> {
            Optional<Job> job = state.find(number);
            Outstanding wanted = job.map(Outstanding::of).orElse(Outstanding.NONE);
            int more = wanted.version() == left.version() ? wanted.starts() - left.starts() : wanted.starts();
            if (more < 0) {
                throw new IllegalStateException("the offer of " + left.job() + " shrank within one version");
            }
            boolean replaced = wanted.starts() > 0 && Objects.equals(wanted.partition(), left.partition());
            if (left.starts() > 0 && !replaced) {
                step.send(scheduler(left), new SchedulerCommand.Withdraw(left.job()));
            }
            if (more > 0) {
                step.send(
                        scheduler(wanted), new SchedulerCommand.Offer(candidate(job.orElseThrow(), step.now()), more));
            }
        });
    }

    private static Address scheduler(Outstanding offer) {
        return Address.scheduler(requireNonNull(offer.partition()));
    }
}
