package org.millrace.model.attribute;

import static org.millrace.model.access.Role.MANAGER;
import static org.millrace.model.access.Role.OPERATOR;
import static org.millrace.model.attribute.Declaration.flag;
import static org.millrace.model.attribute.Declaration.list;
import static org.millrace.model.attribute.Declaration.number;
import static org.millrace.model.attribute.Declaration.resources;
import static org.millrace.model.attribute.Declaration.text;

import java.util.List;
import org.millrace.model.preemption.PreemptOrder;
import org.millrace.model.preemption.PreemptPrio;
import org.millrace.model.preemption.ReleaseList;

/** The attributes of preemption and suspension. */
final class PreemptionAttributes {
    private static final Allowed RESOURCES = Allowed.listOf("a list of resources", ".+");
    private static final Allowed ORDER = Allowed.where(
            "letters from SCRD, then pairs of a falling percentage and more letters, as in \"SR 50 S\"",
            text -> PreemptOrder.parse(text).isPresent());
    private static final Allowed LEVELS = Allowed.where(
            "a list of express_queue, normal_jobs, fairshare, queue_softlimits and server_softlimits, which + combines",
            text -> PreemptPrio.parse(text).isPresent());

    /** Of scheds and policies. */
    static final List<AttributeDef> SETTINGS = List.of(
            flag("preemptive_sched")
                    .setBy(MANAGER)
                    .byDefault("True")
                    .means("Whether jobs preempt those of a lower level."),
            number("preempt_queue_prio")
                    .setBy(MANAGER)
                    .byDefault("150")
                    .means("The least `Priority` of an express queue."),
            text(PreemptPrio.SETTING)
                    .setBy(MANAGER)
                    .byDefault("express_queue, normal_jobs")
                    .taking(LEVELS)
                    .means("The levels of preemption, highest first."),
            text(PreemptOrder.SETTING)
                    .setBy(MANAGER)
                    .byDefault("SCR")
                    .taking(ORDER)
                    .means("How jobs are preempted, by the part of their walltime that is left."),
            text("preempt_sort")
                    .setBy(MANAGER)
                    .byDefault("min_time_since_start")
                    .taking(Allowed.oneOf("min_time_since_start", "max_time_since_start"))
                    .means("Within a level, whether the newest or the oldest jobs are preempted first."),
            flag("sched_preempt_enforce_resumption")
                    .setBy(MANAGER)
                    .byDefault("False")
                    .means("Whether no job of the same or a lower level may delay a preempted job's resumption."));

    static final List<AttributeDef> OF_SERVER = List.of(
            list(ReleaseList.ATTRIBUTE)
                    .setBy(MANAGER)
                    .taking(RESOURCES)
                    .means("The only consumables that a suspended job gives back. Unset, it gives back all."),
            list(ReleaseList.SYNONYM)
                    .setBy(MANAGER)
                    .taking(RESOURCES)
                    .onlyWhenNamed()
                    .means("The same as `" + ReleaseList.ATTRIBUTE + "`."));

    static final List<AttributeDef> OF_JOB = List.of(
            text("resources_released")
                    .means("What it gave back on each vnode, if it was suspended under `" + ReleaseList.ATTRIBUTE
                            + "`."),
            resources("resource_released_list")
                    .readBy(OPERATOR)
                    .means("The totals of `resources_released`, with job-wide resources."));

    private PreemptionAttributes() {}
}
