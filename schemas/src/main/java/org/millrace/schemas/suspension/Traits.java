package org.millrace.schemas.suspension;

import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.millrace.model.preemption.PreemptTargets;
import org.millrace.model.request.Request;

/**
 * What preemption reads of a run besides its amounts.
 *
 * @param values of its job-wide resources that are not numbers
 */
public record Traits(boolean rerunnable, SortedMap<String, String> values) {
    public static final Traits USUAL = new Traits(true, Collections.emptySortedMap());

    public static Traits of(boolean rerunnable, Request request, Predicate<String> isNumeric) {
        SortedMap<String, String> values = new TreeMap<>();
        request.resources().forEach((name, value) -> {
            if (!PreemptTargets.NEVER_COMPARED.contains(name) && !isNumeric.test(name)) {
                values.put(name, value);
            }
        });
        return rerunnable && values.isEmpty() ? USUAL : new Traits(rerunnable, values);
    }
}
