package org.millrace.commands.admission.job;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.millrace.model.access.Role;
import org.millrace.model.alternative.Alternatives;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.Screening;

/**
 * With whose rights each part of a request is judged. What hooks added has a manager's. What the caller gave has the
 * caller's even if a hook rewrote it, or a hook that adds to {@code select} would let anything else in it through.
 *
 * @param setByHooks as in {@link Screening}, like the edits
 */
public record Rights(Role role, Map<String, String> setByHooks, List<Screening.Edit> edits) {
    private static final String RESOURCE = "Resource_List.";

    public static Rights of(Step step) {
        Screening screening = step.origin().map(Origin::screening).orElse(Screening.UNCHANGED);
        return new Rights(step.config().roleOf(step.caller()), screening.setByHooks(), screening.edits());
    }

    /** For one of several alternatives, in which hooks may have set other resources than in the rest. */
    public Rights in(int request) {
        if (edits.isEmpty()) {
            return this;
        }
        Map<String, String> all = new TreeMap<>(setByHooks);
        editsOf(request).forEach(edit -> all.put(RESOURCE + edit.resource(), edit.given()));
        return new Rights(role, all, List.of());
    }

    /** The caller's changes to one alternative, and then the hooks'. */
    SortedMap<String, String> withEdits(int request, SortedMap<String, String> changes) {
        SortedMap<String, String> all = new TreeMap<>(changes);
        editsOf(request).forEach(edit -> all.put(edit.resource(), edit.value()));
        return all;
    }

    /** One that hooks have emptied is none of the caller's mistakes. */
    public void requireNoEmptyGroup(List<SortedMap<String, String>> groups) {
        for (int index = 0; groups.size() > 1 && index < groups.size(); index++) {
            if (groups.get(index).isEmpty() && editsOf(index).findAny().isEmpty()) {
                throw Alternatives.emptyGroup();
            }
        }
    }

    private Stream<Screening.Edit> editsOf(int request) {
        return edits.stream().filter(edit -> edit.request() == request);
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
        resources.forEach((name, value) -> callersOwn(RESOURCE + name, value).ifPresent(given -> own.put(name, given)));
        return own;
    }
}
