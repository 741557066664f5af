package org.millrace.commands.reservation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.alternative.ResourceLists;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.error.PbsError;
import org.millrace.model.resource.Durations;
import org.millrace.model.resource.ValueType;

/**
 * The attributes that someone gives a reservation, checked and sorted by what they are about.
 *
 * @param settings its name, access lists, rule and time zone; an empty value unsets
 */
record Asked(SortedMap<String, String> settings, SortedMap<String, String> resources, AskedTimes times) {
    static Asked read(SortedMap<String, String> given, boolean isNew) {
        SortedMap<String, String> settings = new TreeMap<>();
        SortedMap<String, String> resources = new TreeMap<>();
        given.forEach((name, text) -> {
            AttributeDef attribute = settable(name, isNew);
            if (attribute.holdsResources()) {
                resources.put(AttributeTable.partOf(name), text);
            } else {
                settings.put(attribute.name(), text.isEmpty() ? "" : attribute.canonical(text));
            }
        });
        AskedTimes times = new AskedTimes(
                take(settings, "reserve_start"), take(settings, "reserve_end"), length(settings, resources));
        return new Asked(settings, resources, times);
    }

    /** A new reservation with each of its resource lists. They must agree on its times. */
    static List<Asked> forEach(List<SortedMap<String, String>> lists, SortedMap<String, String> attributes) {
        List<Asked> each = new ArrayList<>();
        for (SortedMap<String, String> list : lists) {
            SortedMap<String, String> whole = ResourceLists.asAttributes(list);
            whole.putAll(attributes);
            each.add(read(whole, true));
        }
        if (each.stream().map(Asked::times).distinct().count() > 1) {
            throw PbsError.BAD_TIMES
                    .exception()
                    .advising("a reservation's alternatives share its times; give the duration once, with -D");
        }
        return each;
    }

    private static AttributeDef settable(String name, boolean isNew) {
        AttributeDef attribute = AttributeTable.RESERVATION.require(name);
        if (attribute.isReadOnly() || (attribute.until() == AttributeDef.Until.SUBMISSION && !isNew)) {
            throw PbsError.READ_ONLY.about(" " + attribute.name());
        }
        if (attribute.holdsResources() != name.contains(".")) {
            throw PbsError.UNDEFINED_ATTRIBUTE
                    .about(name)
                    .advising("only Resource_List has parts, as in Resource_List.select");
        }
        return attribute;
    }

    /** {@code walltime} is another way to give it. */
    private static @Nullable Long length(SortedMap<String, String> settings, SortedMap<String, String> resources) {
        Long duration = take(settings, "reserve_duration");
        Long walltime = take(resources, "walltime");
        if (duration != null && walltime != null && !duration.equals(walltime)) {
            throw PbsError.BAD_TIMES.exception().advising("the duration and walltime disagree; give one of them");
        }
        return duration == null ? walltime : duration;
    }

    private static @Nullable Long take(SortedMap<String, String> values, String name) {
        String text = values.remove(name);
        if (text == null) {
            return null;
        }
        boolean isTime = name.equals("reserve_start") || name.equals("reserve_end");
        Optional<Long> seconds =
                isTime ? ValueType.TIMESTAMP.canonical(text).map(Long::parseLong) : Durations.parse(text);
        return seconds.orElseThrow(
                () -> PbsError.BAD_TIMES.exception().advising(name + " cannot be " + Allowed.quoted(text)));
    }
}
