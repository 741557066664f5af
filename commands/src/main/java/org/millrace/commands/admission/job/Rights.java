package org.millrace.commands.admission.job;

import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.access.Role;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.Screening;

/**
 * With whose rights each part of a request is judged. What hooks added has a manager's. What the caller gave has the
 * caller's even if a hook rewrote it, or a hook that adds to {@code select} would let anything else in it through.
 *
 * @param setByHooks as in {@link Screening}
 */
public record Rights(Role role, Map<String, String> setByHooks) {
    public static Rights of(Step step) {
        Screening screening = step.origin().map(Origin::screening).orElse(Screening.UNCHANGED);
        return new Rights(step.config().roleOf(step.caller()), screening.setByHooks());
    }

    Role over(String name) {
        return "".equals(setByHooks.get(name)) ? Role.MANAGER : role;
    }

    /** The value as the caller gave it; nothing if it is only a hook's. */
    Optional<String> callersOwn(String name, String value) {
        String given = setByHooks.get(name);
        return given == null ? Optional.of(value) : Optional.of(given).filter(text -> !text.isEmpty());
    }

    /** A resource list as the caller gave it. */
    SortedMap<String, String> callersOwn(SortedMap<String, String> resources) {
        SortedMap<String, String> own = new TreeMap<>();
        resources.forEach(
                (name, value) -> callersOwn("Resource_List." + name, value).ifPresent(given -> own.put(name, given)));
        return own;
    }
}
