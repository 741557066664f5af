package org.millrace.model.preemption;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.error.PbsError;
import org.millrace.model.request.Term;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ValueType;

/** A job's {@code preempt_targets}: the queues, and the values of resources, of the only jobs that it may preempt. */
public record PreemptTargets(Set<String> queues, List<Term> values) {
    public static final String RESOURCE = "preempt_targets";

    /** They are not kept for a running job, as they may be very long. */
    public static final Set<String> NEVER_COMPARED = Set.of("select", "nodes", "place", RESOURCE);

    private static final Pattern QUEUE = Pattern.compile("(?i)queue=(\\S+)");
    private static final Pattern VALUE = Pattern.compile("Resource_List\\.([\\w-]+)=(.+)");

    /** Refuses what it cannot read. */
    public static PreemptTargets parse(String text, ResourceCatalog catalog) {
        return read(text, catalog, item -> {
            throw PbsError.BAD_VALUE
                    .about("Resource_List." + RESOURCE)
                    .advising(Allowed.quoted(item) + " is not queue=NAME or Resource_List.NAME=VALUE, for a resource"
                            + " other than select, nodes and place; None stands alone");
        });
    }

    /** For text that was accepted once. An item whose resource has been redefined since matches no job. */
    public static PreemptTargets of(String text, ResourceCatalog catalog) {
        return read(text, catalog, item -> {});
    }

    private static PreemptTargets read(String text, ResourceCatalog catalog, Consumer<String> unreadable) {
        Set<String> queues = new TreeSet<>();
        List<Term> values = new ArrayList<>();
        for (String item : text.strip().equalsIgnoreCase("none") ? List.<String>of() : ValueType.items(text)) {
            Matcher queue = QUEUE.matcher(item);
            if (queue.matches()) {
                queues.add(queue.group(1));
            } else {
                value(item, catalog).ifPresentOrElse(values::add, () -> unreadable.accept(item));
            }
        }
        return new PreemptTargets(queues, values);
    }

    private static Optional<Term> value(String item, ResourceCatalog catalog) {
        Matcher parts = VALUE.matcher(item);
        if (!parts.matches() || NEVER_COMPARED.contains(parts.group(1))) {
            return Optional.empty();
        }
        return catalog.find(parts.group(1))
                .flatMap(resource -> resource.type().canonical(parts.group(2)))
                .map(value -> new Term(parts.group(1), value));
    }
}
