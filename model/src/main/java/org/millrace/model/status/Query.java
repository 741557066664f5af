package org.millrace.model.status;

import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.ObjectKind;

/**
 * Asks for the status of objects of one kind.
 *
 * @param names the objects wanted, or none for all of them. Job ids are as users type them
 * @param attributes the attributes wanted, or none for all. {@code Resource_List} stands for all its parts
 * @param criteria conditions that each object must meet
 * @param atMillis the past moment that is asked about, since 1970; null for the present
 */
public record Query(
        ObjectKind kind,
        List<String> names,
        List<String> attributes,
        List<Criterion> criteria,
        Set<Option> options,
        @Nullable Long atMillis) {
    public enum Option {
        /** Finished jobs too. */
        HISTORY,
        /** After each array, its subjobs. */
        SUBJOBS,
        /** One status for each host, summed over its vnodes. Names are then host names. */
        BY_HOST
    }

    public Query(
            ObjectKind kind,
            List<String> names,
            List<String> attributes,
            List<Criterion> criteria,
            Set<Option> options) {
        this(kind, names, attributes, criteria, options, null);
    }

    public static Query all(ObjectKind kind) {
        return new Query(kind, List.of(), List.of(), List.of(), Set.of());
    }

    public Query named(List<String> objectNames) {
        return new Query(kind, objectNames, attributes, criteria, options, atMillis);
    }

    public Query showing(List<String> attributeNames) {
        return new Query(kind, names, attributeNames, criteria, options, atMillis);
    }

    public Query where(Criterion criterion) {
        List<Criterion> all =
                Stream.concat(criteria.stream(), Stream.of(criterion)).toList();
        return new Query(kind, names, attributes, all, options, atMillis);
    }

    /** The same question about a past moment. */
    public Query at(Instant moment) {
        return new Query(kind, names, attributes, criteria, options, moment.toEpochMilli());
    }

    public Optional<Instant> moment() {
        return Optional.ofNullable(atMillis).map(Instant::ofEpochMilli);
    }

    public Query with(Option option) {
        Set<Option> all = EnumSet.of(option);
        all.addAll(options);
        return new Query(kind, names, attributes, criteria, all, atMillis);
    }
}
