package org.millrace.model.attribute;

import static org.millrace.model.access.Role.MANAGER;
import static org.millrace.model.attribute.Declaration.text;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

final class ResourceAttributes {
    /** In the order that PBS shows them. */
    private static final String FLAG_LETTERS = "hnfqmri";

    private static final Allowed FLAGS =
            new Allowed("letters from " + FLAG_LETTERS, Allowed.USUAL_LENGTH, ResourceAttributes::sortedFlags);

    static final List<AttributeDef> ALL = List.of(
            text("type")
                    .setBy(MANAGER)
                    .byDefault("string")
                    .taking(Allowed.oneOf("long", "float", "size", "boolean", "string", "string_array"))
                    .means("The type of its values."),
            text("flag")
                    .setBy(MANAGER)
                    .taking(FLAGS)
                    .means(
                            "`h` in chunks; `n` consumed on each vnode; `f` on the first; `q` at the queue and server; `m` for hooks on nodes; `r` read-only for users; `i` invisible to them."));

    private ResourceAttributes() {}

    private static Optional<String> sortedFlags(String typed) {
        if (!typed.matches("[" + FLAG_LETTERS + "]*")) {
            return Optional.empty();
        }
        return Optional.of(FLAG_LETTERS
                .chars()
                .mapToObj(Character::toString)
                .filter(typed::contains)
                .collect(Collectors.joining()));
    }
}
