package org.millrace.scheduler.dynamic;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.millrace.model.order.DynamicResource;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.filter.Matching;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.scheduler.policy.Applicant;
import org.millrace.scheduler.supply.Levels;
import org.millrace.schemas.scheduler.Grouping;
import org.millrace.schemas.scheduler.WaitReason;

/** Stops a request for more of a {@code server_dyn_res} resource than its script has found, or for another value. */
public final class DynamicGate {
    private final List<ResourceDef> resources;
    private final Readings readings;

    public DynamicGate(PolicySettings settings, ResourceCatalog catalog, Readings readings) {
        this.readings = readings;
        resources = DynamicResource.parseAll(settings.list(DynamicResource.SETTING)).stream()
                .flatMap(dynamic -> catalog.find(dynamic.resource()).stream())
                .toList();
    }

    /** The grouping with all that this gate reads of a request. */
    public Grouping refine(Grouping grouping) {
        Grouping finer = grouping;
        for (ResourceDef resource : resources) {
            finer = finer.and(resource.name());
        }
        return finer;
    }

    public Optional<WaitReason> check(Applicant applicant) {
        return check(applicant, List.of());
    }

    /** Whether it would still pass if these jobs started first. */
    public boolean allowsAfter(Applicant applicant, List<RunningTotals.Change> starts) {
        return check(applicant, starts).isEmpty();
    }

    private Optional<WaitReason> check(Applicant applicant, List<RunningTotals.Change> starts) {
        for (ResourceDef resource : resources) {
            Optional<WaitReason.Figures> lack = Optional.ofNullable(
                            applicant.resources().get(resource.name()))
                    .flatMap(asked -> lack(resource, asked, starts));
            if (lack.isPresent()) {
                return Optional.of(WaitReason.ofJobWide(false, "", resource.name(), lack.get()));
            }
        }
        return Optional.empty();
    }

    private Optional<WaitReason.Figures> lack(ResourceDef resource, String asked, List<RunningTotals.Change> starts) {
        ValueType type = resource.type();
        if (!type.isNumeric()) {
            String offered = readings.value(resource).orElse("");
            return Matching.satisfies(type, offered, asked)
                    ? Optional.empty()
                    : Optional.of(Matching.contrast(type, Stream.of(offered), asked));
        }
        long total = Math.max(0, readings.value(resource).map(type::amount).orElse(0L));
        long planned = starts.stream()
                .mapToLong(start -> start.amounts().getOrDefault(resource.name(), 0L))
                .reduce(0, Levels::sum);
        long free = total == 0 ? 0 : Math.max(0, total - Levels.sum(planned, readings.takenSince(resource.name())));
        return type.amount(asked) <= free
                ? Optional.empty()
                : Optional.of(WaitReason.Figures.of(type, type.amount(asked), free, total));
    }
}
