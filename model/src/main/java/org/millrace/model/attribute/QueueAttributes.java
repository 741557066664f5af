package org.millrace.model.attribute;

import static org.millrace.model.access.Role.MANAGER;
import static org.millrace.model.access.Role.OPERATOR;
import static org.millrace.model.attribute.AttributeDef.QueueScope.EXECUTION;
import static org.millrace.model.attribute.AttributeDef.QueueScope.ROUTE;
import static org.millrace.model.attribute.Declaration.count;
import static org.millrace.model.attribute.Declaration.flag;
import static org.millrace.model.attribute.Declaration.limits;
import static org.millrace.model.attribute.Declaration.list;
import static org.millrace.model.attribute.Declaration.number;
import static org.millrace.model.attribute.Declaration.resourceLimits;
import static org.millrace.model.attribute.Declaration.resources;
import static org.millrace.model.attribute.Declaration.text;

import java.util.List;

final class QueueAttributes {
    static final List<AttributeDef> ALL = List.of(
            text("queue_type")
                    .setBy(OPERATOR)
                    .taking(Allowed.abbreviating("Execution", "Route"))
                    .means("Whether jobs run from it or are passed on."),
            number("Priority")
                    .setBy(OPERATOR)
                    .taking(Allowed.PRIORITY)
                    .means("Jobs of a queue with a higher priority are tried first."),
            count("max_queuable").setBy(OPERATOR).means("The most unfinished jobs in the queue."),
            number("total_jobs").means("The number of jobs."),
            text("state_count").means("The number of jobs in each state."),
            count("max_running").setBy(OPERATOR).in(EXECUTION).means("The older form of `max_run = [o:PBS_ALL=N]`."),
            limits("max_queued").setBy(OPERATOR).means("Limits on unfinished jobs. Each subjob counts."),
            resourceLimits("max_queued_res").setBy(OPERATOR).means("Limits on what unfinished jobs ask for."),
            flag("acl_host_enable").setBy(OPERATOR).means("Whether `acl_hosts` applies."),
            list("acl_hosts").setBy(OPERATOR).taking(Forms.HOSTS).means("The hosts that jobs may come from."),
            flag("acl_user_enable").setBy(OPERATOR).means("Whether `acl_users` applies."),
            list("acl_users").setBy(OPERATOR).taking(Forms.USERS).means("The users whose jobs may enter."),
            flag("from_route_only").setBy(MANAGER).means("Whether jobs may enter only from a routing queue."),
            resources("resources_max").setBy(OPERATOR).means("The most that a job may ask for."),
            resources("resources_min").setBy(OPERATOR).means("The least that a job may ask for."),
            resources("resources_default").setBy(OPERATOR).means("Job-wide values that the job does not give."),
            number("max_array_size").setBy(OPERATOR).taking(Forms.ARRAY_SIZE).means("The most subjobs in one array."),
            text("comment").setBy(OPERATOR).means("A note for users."),
            flag("acl_group_enable").setBy(OPERATOR).means("Whether `acl_groups` applies."),
            list("acl_groups").setBy(OPERATOR).taking(Forms.GROUPS).means("The groups whose members' jobs may enter."),
            resources("default_chunk")
                    .setBy(OPERATOR)
                    .in(EXECUTION)
                    .means("Values for a chunk that does not give them."),
            resources("resources_available")
                    .setBy(OPERATOR)
                    .in(EXECUTION)
                    .means("How much of a consumable its running jobs may hold together."),
            resources("resources_assigned").in(EXECUTION).means("What its running jobs hold."),
            count("kill_delay")
                    .setBy(OPERATOR)
                    .in(EXECUTION)
                    .byDefault("10")
                    .means("Seconds between SIGTERM and SIGKILL when a job is ended."),
            count("max_user_run")
                    .setBy(OPERATOR)
                    .in(EXECUTION)
                    .means("The older form of `max_run = [u:PBS_GENERIC=N]`."),
            count("max_group_run")
                    .setBy(OPERATOR)
                    .in(EXECUTION)
                    .means("The older form of `max_run = [g:PBS_GENERIC=N]`."),
            limits("max_run").setBy(OPERATOR).in(EXECUTION).means("Limits on running jobs."),
            resourceLimits("max_run_res").setBy(OPERATOR).in(EXECUTION).means("Limits on what running jobs hold."),
            flag("hasnodes").in(EXECUTION).means("Shown if some node is tied to the queue."),
            resources("max_user_res")
                    .setBy(OPERATOR)
                    .in(EXECUTION)
                    .means("The older form of `max_run_res` for each user."),
            resources("max_group_res")
                    .setBy(OPERATOR)
                    .in(EXECUTION)
                    .means("The older form of `max_run_res` for each group."),
            list("route_destinations")
                    .setBy(MANAGER)
                    .in(ROUTE)
                    .taking(Forms.QUEUES)
                    .means("The queues that a job is offered to, in order."),
            flag("route_held_jobs")
                    .setBy(OPERATOR)
                    .in(ROUTE)
                    .taking(Allowed.oneOf("True"))
                    .means("Held jobs are always routed."),
            flag("route_waiting_jobs")
                    .setBy(OPERATOR)
                    .in(ROUTE)
                    .taking(Allowed.oneOf("True"))
                    .means("Jobs with a later start time are always routed."),
            number("route_retry_time")
                    .setBy(OPERATOR)
                    .in(ROUTE)
                    .byDefault("30")
                    .taking(Allowed.between(1, Integer.MAX_VALUE))
                    .means("Seconds between tries to route a job that had to wait."),
            text("reservation").in(EXECUTION).means("The reservation that it belongs to, and goes with."),
            text("reservation_sharing").in(EXECUTION).onlyWhenNamed().means("How that reservation shares its vnodes."),
            list("reservation_resources").in(EXECUTION).onlyWhenNamed().means("The site's resources that it names."),
            flag("enabled").setBy(OPERATOR).means("Whether jobs may enter."),
            text("time_window").setBy(MANAGER).in(EXECUTION).means("Its jobs start only while this window is open."),
            flag("started").setBy(OPERATOR).means("Whether its jobs are started, or routed."),
            text("partition").setBy(MANAGER).means("The partition that all its jobs run in."),
            text("default_partition")
                    .setBy(MANAGER)
                    .in(EXECUTION)
                    .means("The partition of its jobs that ask for none, if it has no `partition`."),
            list("allowed_partitions")
                    .setBy(MANAGER)
                    .in(EXECUTION)
                    .means("The partitions that its jobs may ask for, if it has no `partition`."),
            limits("queued_jobs_threshold").setBy(OPERATOR).means("Limits on jobs in state Q."),
            resourceLimits("queued_jobs_threshold_res")
                    .setBy(OPERATOR)
                    .means("Limits on what jobs in state Q ask for."));

    private QueueAttributes() {}
}
