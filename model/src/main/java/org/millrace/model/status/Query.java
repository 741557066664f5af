package org.millrace.model.status;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.millrace.model.config.ObjectKind;

/**
 * Asks for the status of objects of one kind.
 *
 * @param names the objects wanted, or none for all of them. Job ids are as users type them
 * @param attributes the attributes wanted, or none for all. {@code Resource_List} stands for all its parts
 * @param criteria conditions that each object must meet
 */
public record Query(
        ObjectKind kind, List<String> names, List<String> attributes, List<Criterion> criteria, Set<Option> options) {
    public enum Option {
        /** Finished jobs too. */
        HISTORY,
        /** After each array, its subjobs. */
        SUBJOBS,
        /** One status for each host, summed over its vnodes. Names are then host names. */
        BY_HOST
    }

    public static Query all(ObjectKind kind) {
        return new Query(kind, List.of(), List.of(), List.of(), Set.of());
    }

    public Query named(List<String> objectNames) {
        return new Query(kind, objectNames, attributes, criteria, options);
    }

    public Query showing(List<String> attributeNames) {
        return new Query(kind, names, attributeNames, criteria, options);
    }

    public Query where(Criterion criterion) {
        List<Criterion> all =
                Stream.concat(criteria.stream(), Stream.of(criterion)).toList();
        return new Query(kind, names, attributes, all, options);
    }

    public Query with(Option option) {
        Set<Option> all = EnumSet.of(option);
        all.addAll(options);
        return new Query(kind, names, attributes, criteria, all);
    }
}
