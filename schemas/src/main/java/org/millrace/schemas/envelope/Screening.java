package org.millrace.schemas.envelope;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.error.PbsException;

/**
 * What came of passing a request through its hooks.
 *
 * @param setByHooks for each attribute or {@code Resource_List.NAME} that a hook set, what the caller had given for it;
 *     empty if nothing
 * @param edits the resources that hooks set where there are several alternatives
 * @param refusal the answer that the owner is to give. It goes through the owner so that a retry gets the same one
 */
public record Screening(
        SortedMap<String, String> setByHooks,
        List<Edit> edits,
        @Nullable Answer refusal) {
    public static final Screening UNCHANGED = new Screening(Collections.emptySortedMap(), List.of(), null);

    /**
     * @param request which alternative, from 0
     * @param given by the caller; empty if nothing was
     * @param value as the hooks left it; empty if they unset it
     */
    public record Edit(int request, String resource, String given, String value) {}

    public static Screening refusing(PbsException refusal) {
        return new Screening(Collections.emptySortedMap(), List.of(), Answer.refusing(refusal));
    }
}
