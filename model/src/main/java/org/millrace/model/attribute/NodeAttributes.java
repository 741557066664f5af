package org.millrace.model.attribute;

import static org.millrace.model.access.Role.MANAGER;
import static org.millrace.model.access.Role.OPERATOR;
import static org.millrace.model.attribute.Declaration.flag;
import static org.millrace.model.attribute.Declaration.list;
import static org.millrace.model.attribute.Declaration.number;
import static org.millrace.model.attribute.Declaration.resources;
import static org.millrace.model.attribute.Declaration.text;
import static org.millrace.model.attribute.Declaration.time;

import java.util.List;

final class NodeAttributes {
    static final List<AttributeDef> ALL = List.of(
            text("Mom")
                    .setBy(MANAGER)
                    .taking(Forms.HOST)
                    .means(
                            "The host whose agent runs its jobs. It is given when the vnode is created; by default it is the vnode's name."),
            number("Port").onlyWhenNamed().means("Never set, as agents listen on no port."),
            text("pbs_version").readBy(OPERATOR).means("The PBS version that Millrace is compatible with."),
            text("ntype").byDefault("PBS").means("Always `PBS`."),
            text("state")
                    .setBy(OPERATOR)
                    .taking(Allowed.oneOf("free", "offline"))
                    .means(
                            "An offline vnode takes no new jobs. Listings also show `down`, `wait-provisioning`, `provisioning`, `job-busy` and `job-exclusive`."),
            number("pcpus").means("The host's processors, as its agent reports them."),
            number("Priority")
                    .setBy(OPERATOR)
                    .taking(Allowed.PRIORITY)
                    .means("Vnodes with a higher priority are filled first."),
            list("jobs").means("The jobs on it, once for each CPU that they hold."),
            list("resv").means("The reservations that have it, now or later."),
            resources("resources_available")
                    .setBy(OPERATOR)
                    .means("What it offers. A value that is set beats what the agent reports."),
            resources("resources_assigned").means("What running jobs and reservations hold."),
            text("queue")
                    .setBy(MANAGER)
                    .means("The one queue whose jobs it runs. That queue's jobs then run only on such vnodes."),
            text("comment").setBy(OPERATOR).means("A note, such as why it is offline."),
            flag("resv_enable")
                    .setBy(MANAGER)
                    .taking(Allowed.oneOf("True"))
                    .byDefault("True")
                    .means("Always `True`."),
            text("sharing")
                    .setBy(MANAGER)
                    .byDefault("default_shared")
                    .taking(Allowed.oneOf(
                            "default_shared",
                            "default_excl",
                            "default_exclhost",
                            "ignore_excl",
                            "force_excl",
                            "force_exclhost"))
                    .means("Whether jobs share it, and whether their `place` can say otherwise."),
            flag("provision_enable")
                    .setBy(MANAGER)
                    .means("Whether it may be changed to the values that a job asks for."),
            text("current_NAME").setBy(MANAGER).means("The value that it has of the provisioning resource NAME."),
            text("partition")
                    .setBy(OPERATOR)
                    .means("The partition whose jobs it runs. It can change only while the vnode is idle."),
            time("last_state_change_time").means("When it last went up, down, offline or back."),
            time("last_used_time").means("When a job last left it."),
            text("server_instance_id").onlyWhenNamed().means("The same as `owning_server_info`."),
            text("owning_server_info").means("The server process that owns it now."));

    private NodeAttributes() {}
}
