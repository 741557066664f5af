package org.millrace.model.attribute;

import static org.millrace.model.access.Role.MANAGER;
import static org.millrace.model.attribute.Declaration.list;
import static org.millrace.model.attribute.Declaration.text;

import java.util.List;
import java.util.stream.Stream;

/** How jobs are scheduled. A sched holds these settings itself, and takes them from its policies first. */
final class PolicyAttributes {
    static final List<AttributeDef> SETTINGS = List.of(list("resources")
            .setBy(MANAGER)
            .taking(Allowed.listOf("a list of resources", "[A-Za-z][\\w-]*"))
            .means("The only resources that the scheduler checks. Unset, it checks all."));

    static final List<AttributeDef> ALL = Stream.concat(
                    Stream.of(text("time_window")
                            .setBy(MANAGER)
                            .means("The policy is active only while this window is open. Unset, it always is.")),
                    SETTINGS.stream())
            .toList();

    private PolicyAttributes() {}
}
