package org.millrace.model.attribute;

import static org.millrace.model.access.Role.MANAGER;
import static org.millrace.model.attribute.Declaration.flag;
import static org.millrace.model.attribute.Declaration.list;
import static org.millrace.model.attribute.Declaration.number;
import static org.millrace.model.attribute.Declaration.text;

import java.util.List;
import java.util.stream.Stream;

/** How jobs are scheduled. A sched holds these settings itself, and takes them from its policies first. */
final class PolicyAttributes {
    static final List<AttributeDef> SETTINGS = List.of(
            flag("strict_ordering")
                    .setBy(MANAGER)
                    .byDefault("False")
                    .means("Whether a job that cannot start keeps later jobs from delaying it."),
            number("backfill_depth")
                    .setBy(MANAGER)
                    .taking(Allowed.between(0, 1000))
                    .means(
                            "With `strict_ordering`, how many jobs are promised a start; 0 for no backfill. Unset, the server's."),
            text("dedicated_time")
                    .setBy(MANAGER)
                    .means("A time window in which only dedicated queues run, and into which no other job may extend."),
            text("dedicated_prefix")
                    .setBy(MANAGER)
                    .byDefault("ded")
                    .means("What the names of dedicated queues start with."),
            text("provision_policy")
                    .setBy(MANAGER)
                    .byDefault("aggressive_provision")
                    .taking(Allowed.oneOf("aggressive_provision", "avoid_provision"))
                    .means(
                            "`avoid_provision` takes first the vnodes that need no change, then those that change soonest."),
            list("resources")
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
