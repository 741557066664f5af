package org.millrace.scheduler.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.scheduler.filter.Matching;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.schemas.pool.Pool;
import org.millrace.schemas.pool.PoolSizes;
import org.millrace.schemas.pool.Shortage;
import org.millrace.schemas.scheduler.WaitReason;

/**
 * {@code resources_available} on the queue and the server. For pools it counts only this partition's jobs, which saves
 * asking for a grant that cannot be given; admission has the last word.
 */
final class JobWideGate implements Gate {

    /** A resource that is compared, not consumed. */
    private record Fixed(String queue, ResourceDef resource, String offered) {
        Optional<WaitReason> check(Applicant applicant) {
            String asked = applicant.resources().get(resource.name());
            boolean applies = queue.isEmpty() || queue.equals(applicant.holder().queue());
            if (!applies || asked == null || Matching.satisfies(resource.type(), offered, asked)) {
                return Optional.empty();
            }
            WaitReason.Figures figures = Matching.contrast(resource.type(), Stream.of(offered), asked);
            return Optional.of(WaitReason.ofJobWide(true, queue, resource.name(), figures));
        }
    }

    private final ResourceCatalog catalog;
    private final PoolSizes pools;
    private final List<Fixed> fixed = new ArrayList<>();
    private final SortedSet<String> resources = new TreeSet<>();

    JobWideGate(Config config, PoolSizes pools) {
        this.catalog = config.resources();
        this.pools = pools;
        config.all(ObjectKind.QUEUE).forEach(queue -> read(queue.name(), queue));
        read("", config.server());
    }

    private void read(String queue, ConfigObject object) {
        object.resources("resources_available").forEach((name, offered) -> {
            resources.add(name);
            catalog.find(name)
                    .filter(resource -> !resource.isConsumable())
                    .ifPresent(resource -> fixed.add(new Fixed(queue, resource, offered)));
        });
    }

    @Override
    public Optional<WaitReason> check(Applicant applicant, RunningTotals running) {
        for (Fixed each : fixed) {
            Optional<WaitReason> unmet = each.check(applicant);
            if (unmet.isPresent()) {
                return unmet;
            }
        }
        return pools.shortage(
                        applicant.holder().queue(),
                        applicant.amounts(),
                        pool -> running.amount(RunningTotals.Account.overall(pool.queue()), pool.resource()))
                .map(this::reason);
    }

    Stream<String> resources() {
        return resources.stream();
    }

    WaitReason reason(Shortage shortage) {
        Pool pool = shortage.pool();
        ValueType type = catalog.find(pool.resource()).map(ResourceDef::type).orElse(ValueType.LONG);
        return WaitReason.ofJobWide(
                shortage.asked() > shortage.size(),
                pool.queue(),
                pool.resource(),
                WaitReason.Figures.of(type, shortage.asked(), shortage.free(), shortage.size()));
    }
}
