package org.millrace.projections.job;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.error.PbsError;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Criterion;
import org.millrace.projections.query.Filters;
import org.millrace.projections.query.Viewer;

/** The criteria of a query for jobs. Three of them mean more than a comparison of values. */
public final class JobCriteria {
    /** Stands in place of an attribute, for a word that is looked for in several. */
    public static final String SEARCH = "search";

    private static final String STATES = "BEFHMQRSTUWX";

    private JobCriteria() {}

    static Predicate<ListedJob> of(List<Criterion> criteria, Viewer viewer, JobValues values) {
        return criteria.stream()
                .map(criterion -> of(criterion, viewer, values))
                .reduce(Predicate::and)
                .orElse(listed -> true);
    }

    private static Predicate<ListedJob> of(Criterion criterion, Viewer viewer, JobValues values) {
        if (criterion.equals(Criterion.is(SEARCH, criterion.value()))) {
            return new JobSearch(criterion.value(), viewer.config());
        }
        Predicate<ListedJob> compared = Filters.of(criterion, AttributeTable.JOB, viewer, values);
        Optional<Predicate<ListedJob>> chosen =
                switch (AttributeTable.JOB.require(criterion.attribute()).name()) {
                    case "job_state" -> Optional.of(inStates(criterion.value()));
                    case "User_List" -> Optional.of(ownedBy(criterion.value()));
                    case "queue" -> Optional.of(inQueue(criterion.value(), viewer.config()));
                    default -> Optional.empty();
                };
        return switch (criterion.comparison()) {
            case EQ -> chosen.orElse(compared);
            case NE -> chosen.map(Predicate::negate).orElse(compared);
            case LT, LE, GT, GE -> compared;
        };
    }

    private static Predicate<ListedJob> inStates(String letters) {
        if (!letters.matches("[" + STATES + "]+")) {
            throw PbsError.BAD_VALUE.about("job_state").advising("write letters from " + STATES);
        }
        return listed -> letters.indexOf(listed.state()) >= 0;
    }

    private static Predicate<ListedJob> ownedBy(String users) {
        Set<String> names = ValueType.items(users).stream()
                .map(name -> name.replaceFirst("@\\*$", ""))
                .collect(Collectors.toSet());
        boolean withHosts = names.stream().anyMatch(name -> name.contains("@"));
        return listed -> names.contains(listed.job().owner().user())
                || (withHosts && names.contains(listed.job().owner().toString()));
    }

    /** Workflow tools poll the queue that they submitted to, and take a job that is not listed for lost. */
    private static Predicate<ListedJob> inQueue(String name, Config config) {
        boolean routes = config.queue(name).filter(ConfigObject::isRoutingQueue).isPresent();
        return listed -> listed.job().spec().queue().equals(name)
                || (routes && JobValues.submitQueue(listed.job()).equals(name));
    }
}
