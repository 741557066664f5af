package org.millrace.schemas.envelope;

import java.util.Collections;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.millrace.model.error.PbsException;

/**
 * What came of passing a request through its hooks.
 *
 * @param setByHooks for each attribute or {@code Resource_List.NAME} that a hook set, what the caller had given for it;
 *     empty if nothing
 * @param refusal the answer that the owner is to give. It goes through the owner so that a retry gets the same one
 */
public record Screening(
        SortedMap<String, String> setByHooks, @Nullable Answer refusal) {
    public static final Screening UNCHANGED = new Screening(Collections.emptySortedMap(), null);

    public static Screening refusing(PbsException refusal) {
        return new Screening(Collections.emptySortedMap(), Answer.refusing(refusal));
    }
}
