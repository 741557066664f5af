package org.millrace.commands.admission.count;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.millrace.commands.admission.count.QueuedCounts.Bucket;
import org.millrace.commands.admission.count.QueuedCounts.Sums;
import org.millrace.model.attribute.EntityLimits;
import org.millrace.model.attribute.EntityLimits.Limit;
import org.millrace.model.attribute.EntityLimits.Scope;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.QueuedLimits;
import org.millrace.model.error.PbsError;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ValueType;
import org.millrace.schemas.admission.Tally;
import org.millrace.schemas.admission.Tally.Count;

/**
 * Holds one job to the queued limits of its queue and the server. Only what the job adds is judged, so a job that is
 * already past a limit, because that was lowered, can still be made smaller or moved away.
 */
public final class QueuedLimitCheck {
    private final QueuedCounts counts;
    private final ResourceCatalog catalog;
    private final Optional<Tally> before;
    private final Tally after;

    private QueuedLimitCheck(QueuedCounts counts, ResourceCatalog catalog, Optional<Tally> before, Tally after) {
        this.counts = counts;
        this.catalog = catalog;
        this.before = before;
        this.after = after;
    }

    /** @param before what is already counted for the job; empty for a new one */
    public static void require(QueuedCounts counts, Config config, Optional<Tally> before, Tally after) {
        QueuedLimitCheck check = new QueuedLimitCheck(counts, config.resources(), before, after);
        Stream.concat(config.queue(after.holder().queue()).stream(), Stream.of(config.server()))
                .filter(QueuedLimits::isSetOn)
                .forEach(check::against);
    }

    private void against(ConfigObject place) {
        String queue = place.kind() == ObjectKind.QUEUE ? place.name() : "";
        Bucket everyone = Bucket.of(queue, Scope.OVERALL, after.holder());
        place.number("max_queuable")
                .filter(most -> exceeds(everyone, Sums::all, Count::jobs, most))
                .ifPresent(most -> {
                    throw PbsError.MAX_QUEUED.exception().advising("queue " + queue + " has max_queuable = " + most);
                });
        against(place, queue, "max_queued", false);
        against(place, queue, "queued_jobs_threshold", true);
    }

    private void against(ConfigObject place, String queue, String attribute, boolean onlyWaiting) {
        Function<Sums, Count> part = onlyWaiting ? Sums::waiting : Sums::all;
        LimitWords words = new LimitWords(queue, onlyWaiting);
        broken(place.limits(attribute), queue, part, Count::jobs, ValueType.LONG)
                .ifPresent(limit -> {
                    throw PbsError.ENTITY_COUNT_LIMIT
                            .saying(words.tooManyJobs(limit))
                            .advising(attribute + " = " + limit);
                });
        place.resourceLimits(attribute + "_res").forEach((resource, limits) -> {
            ValueType type = catalog.find(resource).orElseThrow().type();
            broken(limits, queue, part, count -> count.amounts().getOrDefault(resource, 0L), type)
                    .ifPresent(limit -> {
                        throw PbsError.ENTITY_RESOURCE_LIMIT
                                .saying(words.tooMuchOf(resource, limit))
                                .advising(attribute + "_res." + resource + " = " + limit);
                    });
        });
    }

    private Optional<Limit> broken(
            EntityLimits limits,
            String queue,
            Function<Sums, Count> part,
            ToLongFunction<Count> measure,
            ValueType type) {
        Tally.Holder holder = after.holder();
        return holder.boundBy(limits).stream()
                .filter(limit ->
                        exceeds(Bucket.of(queue, limit.scope(), holder), part, measure, type.amount(limit.value())))
                .findFirst();
    }

    private boolean exceeds(Bucket bucket, Function<Sums, Count> part, ToLongFunction<Count> measure, long most) {
        ToLongFunction<Sums> amount = sums -> measure.applyAsLong(part.apply(sums));
        Sums replaced = before.filter(tally -> bucket.holds(tally.holder()))
                .map(Sums::of)
                .orElse(Sums.ZERO);
        long added = amount.applyAsLong(Sums.of(after)) - amount.applyAsLong(replaced);
        return added > 0 && added > most - amount.applyAsLong(counts.in(bucket));
    }
}
