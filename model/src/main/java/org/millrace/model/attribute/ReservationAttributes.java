package org.millrace.model.attribute;

import static org.millrace.model.access.Role.USER;
import static org.millrace.model.attribute.AttributeDef.Until.SUBMISSION;
import static org.millrace.model.attribute.Declaration.duration;
import static org.millrace.model.attribute.Declaration.list;
import static org.millrace.model.attribute.Declaration.number;
import static org.millrace.model.attribute.Declaration.numbered;
import static org.millrace.model.attribute.Declaration.resources;
import static org.millrace.model.attribute.Declaration.text;
import static org.millrace.model.attribute.Declaration.time;
import static org.millrace.model.attribute.Declaration.variables;

import java.util.List;

final class ReservationAttributes {
    static final List<AttributeDef> ALL = List.of(
            text("Reserve_Name")
                    .setBy(USER)
                    .byDefault("NULL")
                    .taking(Allowed.matching("one word", "\\S{1,236}"))
                    .means("A name for people."),
            text("Reserve_Owner").means("Who asked for it, as `USER@HOST`."),
            text("reserve_state")
                    .means("Such as `RESV_UNCONFIRMED`, `RESV_CONFIRMED`, `RESV_DEGRADED` or `RESV_RUNNING`."),
            number("reserve_substate")
                    .means(
                            "PBS's number for the state: 10 while a vnode is out of service, 12 while maintenance overlaps it."),
            time("reserve_start").setBy(USER).means("When its current or next occurrence starts."),
            time("reserve_end").setBy(USER).means("When that occurrence ends."),
            duration("reserve_duration").setBy(USER).means("The length of that occurrence."),
            text("queue").means("The queue that its jobs are sent to."),
            resources("Resource_List").setBy(USER).means("What it holds."),
            number("alternative_count").means("How many alternatives it was asked for with, if several."),
            numbered("Alternative_List").means("Each of them by its number, as an argument of `-l`."),
            number("selected_alternative").means("The one that was confirmed."),
            text("selectedspec").means("The `select` of that one, as it was written."),
            text("resv_nodes").means("The vnodes of its current or next occurrence, in the form of `exec_vnode`."),
            list("Authorized_Users")
                    .setBy(USER)
                    .taking(Forms.USERS)
                    .means("The users whose jobs may enter its queue, besides its owner."),
            list("Authorized_Groups")
                    .setBy(USER)
                    .taking(Forms.GROUPS)
                    .means("The groups whose members' jobs may enter its queue."),
            list("Authorized_Hosts").setBy(USER).taking(Forms.HOSTS).means("The hosts that its jobs may come from."),
            text("Mail_Points")
                    .setBy(USER)
                    .byDefault("ac")
                    .taking(Allowed.matching("n, or letters from abce", "n|[abce]{1,4}"))
                    .means("When [mail](mail.md) is sent (`-m`)."),
            text("Mail_Users").setBy(USER).means("Who gets it (`-M`), in place of its owner."),
            text("server").means("The cluster's name."),
            time("ctime").means("When it was asked for."),
            time("mtime").means("When it last changed."),
            variables("Variable_List")
                    .means("`PBS_O_LOGNAME`, `PBS_O_HOST`, and for a standing reservation `PBS_TZID`."),
            text("reserve_rrule")
                    .setUntil(SUBMISSION)
                    .means("The RFC 5545 rule of a standing reservation, with `COUNT` or `UNTIL`."),
            text("reserve_timezone")
                    .setUntil(SUBMISSION)
                    .onlyWhenNamed()
                    .means("The IANA time zone that the rule is read in."),
            number("reserve_index").means("Which occurrence of a standing reservation is current or next, from 1."),
            number("reserve_count").means("How many occurrences it has in all."),
            text("Submit_Host").means("The host that it was asked for from."),
            text("partition").means("The partition whose scheduler confirmed it."),
            text("server_instance_id").onlyWhenNamed().means("The same as `owning_server_info`."),
            text("owning_server_info").means("The server process that owns it now."));

    private ReservationAttributes() {}
}
