package org.millrace.model.attribute;

import static org.millrace.model.access.Role.MANAGER;
import static org.millrace.model.attribute.Declaration.text;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.millrace.model.resource.ValueType;

final class ResourceAttributes {
    /** In the order that PBS shows them. */
    private static final String FLAG_LETTERS = "hnfqmri";

    private static final long YEAR_SECONDS = Duration.ofDays(365).toSeconds();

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
                            "`h` in chunks; `n` consumed on each vnode; `f` on the first; `q` at the queue and server; `m` for hooks on nodes; `r` read-only for users; `i` invisible to them."),
            Declaration.flag("provision")
                    .setBy(MANAGER)
                    .means(
                            "Whether vnodes are changed to the value that a chunk names. It needs `type=string_array` and `flag=h`."),
            text("provision_scope")
                    .setBy(MANAGER)
                    .taking(Allowed.oneOf("chunk", "job", "all"))
                    .means(
                            "`chunk`, if unset: chunks may differ. `job`: those that name a value agree. `all`: all name the same, or none does."),
            Declaration.duration("provision_time")
                    .setBy(MANAGER)
                    .taking(Allowed.where(
                            "a time of up to a year", time -> ValueType.DURATION.amount(time) <= YEAR_SECONDS))
                    .means("How long a change is expected to take; 00:10:00 if unset."),
            Declaration.flag("provision_per_vnode")
                    .setBy(MANAGER)
                    .means("Whether a vnode can change apart from the others of its host."));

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
