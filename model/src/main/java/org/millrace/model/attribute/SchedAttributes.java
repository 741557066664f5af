package org.millrace.model.attribute;

import static org.millrace.model.access.Role.MANAGER;
import static org.millrace.model.attribute.Declaration.count;
import static org.millrace.model.attribute.Declaration.duration;
import static org.millrace.model.attribute.Declaration.flag;
import static org.millrace.model.attribute.Declaration.list;
import static org.millrace.model.attribute.Declaration.number;
import static org.millrace.model.attribute.Declaration.text;

import java.util.List;
import java.util.stream.Stream;

final class SchedAttributes {
    private static final Allowed PATH = Allowed.matching("an absolute path", "/.*");

    private static final List<AttributeDef> OWN = List.of(
            text("sched_host").means("The host where it runs now. A value written to it is ignored."),
            text("owning_server_info")
                    .onlyWhenNamed()
                    .means("The process that it runs in now, as `HOST:PORT`. A `pbs_sched` has port 0."),
            text("partition").setBy(MANAGER).means("The partition that it serves. Unset, it schedules nothing."),
            flag("scheduling")
                    .setBy(MANAGER)
                    .byDefault("False")
                    .means("Whether it starts jobs. It is True at first for `default`."),
            number("scheduler_iteration")
                    .setBy(MANAGER)
                    .byDefault("600")
                    .taking(Allowed.between(1, Integer.MAX_VALUE))
                    .means("The most seconds between two looks at the waiting jobs."),
            duration("job_accumulation_time")
                    .setBy(MANAGER)
                    .means(
                            "The least time from the end of one cycle to the start of the next. Unset or 0, there is no gap."),
            text("state").means("`idle`, `scheduling` during a long pass, or `down` while no server hosts it."),
            text("comment").setBy(MANAGER).means("A note for users."),
            text("sched_log").setBy(MANAGER).taking(PATH).means("A folder for a daily log of its decisions."),
            count("log_events")
                    .setBy(MANAGER)
                    .byDefault("767")
                    .means(
                            "What that log gets, as bits: 64 for decisions, and 256 for each attempt at an alternative and each suspension."),
            text("sched_priv").setBy(MANAGER).taking(PATH).means("Kept for scripts that set it. It is never read."),
            list("policy")
                    .setBy(MANAGER)
                    .taking(Allowed.listOf("a list of policies", ".*"))
                    .means("Its policies. The first active one that has a setting decides it."),
            list("fairshare_usage").onlyWhenNamed().means("Each entity's usage, which `pbsfs` shows and changes."),
            list("active_policy").means("Those of its policies that are active now."));

    static final List<AttributeDef> ALL =
            Stream.concat(OWN.stream(), PolicyAttributes.SETTINGS.stream()).toList();

    private SchedAttributes() {}
}
