package org.millrace.commands.admission.job;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.commands.admission.count.QueuedCounts;
import org.millrace.commands.admission.count.QueuedLimitCheck;
import org.millrace.model.access.Role;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.partition.Partitions;
import org.millrace.model.request.Request;
import org.millrace.owner.Step;
import org.millrace.schemas.admission.AdmissionCommand.Review;
import org.millrace.schemas.admission.AdmissionCommand.ReviewExchange;
import org.millrace.schemas.admission.AdmissionEvent.RevisionApproved;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobSpec;

/**
 * Judges a change to a job, its move, or its way out of a routing queue, by the rules for a new job. The job's shard
 * has already checked that the caller may touch it.
 */
public final class Reviews {

    private final JobNumbers numbers;
    private final QueuedCounts counts;

    public Reviews(JobNumbers numbers, QueuedCounts counts) {
        this.numbers = numbers;
        this.counts = counts;
    }

    public void review(Review review, Step step) {
        if (step.origin().isEmpty()) {
            routeParked(review, step);
            return;
        }
        Rights rights = Rights.of(step);
        JobSpec altered = altered(review, rights, step.config());
        if (review.destination() == null) {
            approve(review, altered, null, step);
            return;
        }
        if (review.started()) {
            throw PbsError.BAD_STATE.exception();
        }
        long rank = numbers.nextRank();
        approve(review, moved(Applicant.existing(review, altered, rank), review.destination(), step), rank, step);
    }

    /** A refusal of the second move drops the whole step, so both are approved or neither is. */
    public void exchange(ReviewExchange exchange, Step step) {
        JobCommand.Revise first = inPlaceOf(exchange.second().spec(), exchange.first(), step);
        JobCommand.Revise second = inPlaceOf(exchange.first().spec(), exchange.second(), step);
        step.handOver(Address.job(first.job().number()), new JobCommand.TakePlace(first, second));
    }

    private JobCommand.Revise inPlaceOf(JobSpec other, Review review, Step step) {
        Applicant job = Applicant.existing(review, review.spec(), other.rank());
        return count(review, moved(job, other.queue(), step), null, step);
    }

    private JobSpec moved(Applicant job, String destination, Step step) {
        ConfigObject queue = Destinations.resolve(destination, step.config());
        Arrival arrival = Rights.of(step).role() == Role.MANAGER ? Arrival.MOVED_BY_MANAGER : Arrival.DIRECT;
        return new Router(step.config(), counts).send(job, queue, arrival);
    }

    private JobSpec altered(Review review, Rights rights, Config config) {
        SortedMap<String, String> settings = ResourceLists.besides(review.changes());
        JobSpec old = review.spec();
        List<Request> requests = RequestChanges.after(review, rights, config);
        SortedMap<String, String> attributes = new JobSettings(
                        config, review.owner(), rights, review.job().number(), numbers.nextNumber(config))
                .altered(old.attributes(), settings, review.started());
        String partition = attributes.get(Partitions.ATTRIBUTE);
        if (partition != null
                && review.destination() == null
                && !old.attribute(Partitions.ATTRIBUTE).equals(Optional.of(partition))) {
            Partitions.requireAllowed(config, Destinations.resolve(old.queue(), config), partition);
        }
        return new JobSpec(old.queue(), old.rank(), attributes, requests);
    }

    /** Nobody waits for an answer, so a refusal goes to the shard. The job keeps its rank, and so its turn. */
    private void routeParked(Review review, Step step) {
        JobSpec spec = review.spec();
        try {
            Applicant job = Applicant.existing(review, spec, spec.rank());
            ConfigObject queue = Destinations.resolve(spec.queue(), step.config());
            approve(review, new Router(step.config(), counts).onwardFrom(queue, job), null, step);
        } catch (PbsException refusal) {
            String reason = refusal.getMessage() + (refusal.advice().isEmpty() ? "" : ": " + refusal.advice());
            step.handOver(
                    Address.job(review.job().number()),
                    new JobCommand.RouteRefused(review.job(), review.version(), Router.mayPass(refusal), reason));
        }
    }

    private void approve(Review review, JobSpec spec, @Nullable Long newRank, Step step) {
        step.handOver(Address.job(review.job().number()), count(review, spec, newRank, step));
    }

    private JobCommand.Revise count(Review review, JobSpec spec, @Nullable Long newRank, Step step) {
        SpecSize.require(spec);
        Tally before = review.counted();
        Tally after = Applicant.existing(review, spec, spec.rank())
                .tally(spec, step.config().resources());
        QueuedLimitCheck.require(counts, step.config(), Optional.of(before), after);

        Stream<Tally> changes = after.holder().equals(before.holder())
                ? Stream.of(after.plus(before.negated()))
                : Stream.of(before.negated(), after);
        List<Tally> differences = changes.filter(tally -> !tally.isZero()).toList();
        if (newRank != null || !differences.isEmpty()) {
            step.emit(new RevisionApproved(review.job(), newRank, differences));
        }
        return new JobCommand.Revise(review, spec, differences);
    }
}
