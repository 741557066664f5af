package org.millrace.schemas.admission;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.access.Identity;
import org.millrace.model.attribute.EntityLimits;
import org.millrace.model.request.Recurring;
import org.millrace.model.request.Request;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.schemas.job.JobSpec;

/**
 * Unfinished jobs of one user, group and project in one queue, or a difference between two such counts. An array
 * counts as its unfinished subjobs.
 *
 * @param waiting the part of {@code all} that is in state Q
 */
public record Tally(Holder holder, Count all, Count waiting) {
    @Recurring
    public record Holder(String queue, String user, String group, String project) {
        /** The name that it counts under, for limits of this scope. */
        public String nameIn(EntityLimits.Scope scope) {
            return scope.nameOf(user, group, project);
        }

        /** Those of the limits that apply to it. */
        public List<EntityLimits.Limit> boundBy(EntityLimits limits) {
            return limits.binding(user, group, project);
        }
    }

    /**
     * @param amounts the sum of each numeric resource
     * @param users how many of the jobs name each site or provisioning resource, which cannot be redefined meanwhile
     */
    @Recurring
    public record Count(long jobs, SortedMap<String, Long> amounts, SortedMap<String, Long> users) {
        public static final Count ZERO = new Count(0, Collections.emptySortedMap(), Collections.emptySortedMap());

        public Count plus(Count other) {
            return new Count(jobs + other.jobs, sum(amounts, other.amounts), sum(users, other.users));
        }

        public Count times(long factor) {
            return new Count(jobs * factor, scaled(amounts, factor), scaled(users, factor));
        }

        private static SortedMap<String, Long> sum(SortedMap<String, Long> left, SortedMap<String, Long> right) {
            if (right.isEmpty()) {
                return scaled(left, 1);
            }
            SortedMap<String, Long> sum = new TreeMap<>(left);
            right.forEach((name, amount) -> sum.merge(name, amount, Long::sum));
            sum.values().removeIf(amount -> amount == 0);
            return sum;
        }

        private static SortedMap<String, Long> scaled(SortedMap<String, Long> amounts, long factor) {
            if (factor == 0 || amounts.isEmpty()) {
                return Collections.emptySortedMap();
            }
            if (factor == 1 && !amounts.containsValue(0L)) {
                return amounts;
            }
            SortedMap<String, Long> scaled = new TreeMap<>(amounts);
            scaled.replaceAll((name, amount) -> amount * factor);
            scaled.values().removeIf(amount -> amount == 0);
            return scaled;
        }
    }

    /** So many jobs of this description. Each is charged, for every resource, the most that any of its requests asks. */
    public static Tally of(Identity owner, JobSpec spec, long jobs, long waitingJobs, ResourceCatalog catalog) {
        SortedMap<String, Long> amounts = new TreeMap<>();
        SortedMap<String, Long> users = new TreeMap<>();
        for (Request request : spec.requests()) {
            request.resources()
                    .forEach((name, value) -> catalog.find(name)
                            .filter(resource -> resource.type().isNumeric())
                            .ifPresent(resource ->
                                    amounts.merge(name, resource.type().amount(value), Math::max)));

            request.resourceNames()
                    .filter(name -> ResourceCatalog.BUILT_IN
                            .find(name)
                            .map(ResourceDef::isProvisioned)
                            .orElse(true))
                    .forEach(name -> users.put(name, 1L));
        }
        Count one = new Count(1, amounts, users);
        Holder holder = new Holder(spec.queue(), owner.user(), spec.group(owner), spec.project());
        return new Tally(holder, one.times(jobs), one.times(waitingJobs));
    }

    /** The sum of two tallies of one holder. */
    public Tally plus(Tally other) {
        return new Tally(holder, all.plus(other.all), waiting.plus(other.waiting));
    }

    public Tally negated() {
        return new Tally(holder, all.times(-1), waiting.times(-1));
    }

    public boolean isZero() {
        return all.equals(Count.ZERO) && waiting.equals(Count.ZERO);
    }
}
