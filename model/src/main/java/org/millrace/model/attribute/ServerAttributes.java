package org.millrace.model.attribute;

import static org.millrace.model.access.Role.MANAGER;
import static org.millrace.model.access.Role.OPERATOR;
import static org.millrace.model.attribute.Declaration.count;
import static org.millrace.model.attribute.Declaration.duration;
import static org.millrace.model.attribute.Declaration.flag;
import static org.millrace.model.attribute.Declaration.limits;
import static org.millrace.model.attribute.Declaration.list;
import static org.millrace.model.attribute.Declaration.number;
import static org.millrace.model.attribute.Declaration.resourceLimits;
import static org.millrace.model.attribute.Declaration.resources;
import static org.millrace.model.attribute.Declaration.text;
import static org.millrace.model.attribute.Declaration.time;

import java.util.List;
import org.millrace.model.Limits;
import org.millrace.model.mail.Addresses;
import org.millrace.model.resource.Durations;

final class ServerAttributes {
    static final List<AttributeDef> ALL = List.of(
            text("server_state").means("`Active` while scheduling is on, else `Idle`."),
            text("server_host")
                    .setBy(MANAGER)
                    .taking(Forms.HOST)
                    .means("A host name that also means this cluster in job ids and destinations."),
            flag("scheduling").setBy(OPERATOR).byDefault("True").means("The same as `scheduling` of sched `default`."),
            count("max_running").setBy(OPERATOR).means("The older form of `max_run = [o:PBS_ALL=N]`."),
            limits("max_queued").setBy(OPERATOR).means("Limits on unfinished jobs. Each subjob counts."),
            resourceLimits("max_queued_res").setBy(OPERATOR).means("Limits on what unfinished jobs ask for."),
            limits("max_run").setBy(OPERATOR).means("Limits on running jobs."),
            resourceLimits("max_run_res").setBy(OPERATOR).means("Limits on what running jobs hold."),
            count("max_user_run").setBy(OPERATOR).means("The older form of `max_run = [u:PBS_GENERIC=N]`."),
            count("max_group_run").setBy(OPERATOR).means("The older form of `max_run = [g:PBS_GENERIC=N]`."),
            resources("max_user_res").setBy(OPERATOR).means("The older form of `max_run_res` for each user."),
            resources("max_group_res").setBy(OPERATOR).means("The older form of `max_run_res` for each group."),
            number("total_jobs").means("The number of jobs."),
            text("state_count").means("The number of jobs in each state."),
            flag("acl_host_enable").setBy(MANAGER).means("Whether `acl_hosts` applies."),
            list("acl_hosts").setBy(MANAGER).taking(Forms.HOSTS).means("The hosts that the cluster may be used from."),
            flag("acl_user_enable").setBy(MANAGER).means("Whether `acl_users` applies."),
            list("acl_users").setBy(MANAGER).taking(Forms.USERS).means("The users who may use the cluster."),
            list("acl_roots")
                    .setBy(MANAGER)
                    .taking(Forms.ACCOUNTS)
                    .means("The roots of other hosts who may submit jobs. Only `server_accounts` may set it."),
            list("managers").setBy(MANAGER).taking(Forms.ACCOUNTS).means("Who may change anything."),
            list("operators")
                    .setBy(MANAGER)
                    .taking(Forms.ACCOUNTS)
                    .means("Who may act on any job and set most attributes."),
            text("default_queue").setBy(OPERATOR).means("The queue of a job that names none."),
            flag("acl_resv_host_enable").setBy(MANAGER).means("Whether `acl_resv_hosts` applies."),
            list("acl_resv_hosts")
                    .setBy(MANAGER)
                    .taking(Forms.HOSTS)
                    .means("The hosts that reservations may come from."),
            flag("acl_resv_group_enable").setBy(MANAGER).means("Whether `acl_resv_groups` applies."),
            list("acl_resv_groups")
                    .setBy(MANAGER)
                    .taking(Forms.GROUPS)
                    .means("The groups whose members may make reservations."),
            flag("acl_resv_user_enable").setBy(MANAGER).means("Whether `acl_resv_users` applies."),
            list("acl_resv_users").setBy(MANAGER).taking(Forms.USERS).means("The users who may make reservations."),
            text("mailer")
                    .setBy(MANAGER)
                    .byDefault("/usr/sbin/sendmail")
                    .taking(Allowed.matching("an absolute path, or none", "/.+|none"))
                    .means("The program that [mail](mail.md) is handed to. Only `server_accounts` may set it."),
            text("mail_from")
                    .setBy(MANAGER)
                    .byDefault("adm")
                    .taking(Allowed.where("a plain mail address", Addresses::isPlain))
                    .means("The sender of mail."),
            text("mail_domain")
                    .setBy(MANAGER)
                    .taking(Forms.HOST)
                    .means("Completes addresses that have no `@`, and replaces the host in an owner's."),
            flag("query_other_jobs").setBy(MANAGER).byDefault("True").means("Whether users see each other's jobs."),
            resources("resources_available")
                    .setBy(OPERATOR)
                    .means("How much of a consumable all running jobs may hold together."),
            resources("resources_default")
                    .setBy(OPERATOR)
                    .means("Job-wide values that neither the job nor its queue gives."),
            resources("default_chunk").setBy(OPERATOR).means("Values for a chunk that neither it nor the queue gives."),
            resources("resources_max")
                    .setBy(OPERATOR)
                    .means("The most that a job may ask for, where its queue sets no maximum."),
            resources("resources_assigned").means("What running jobs and reservations hold."),
            number("scheduler_iteration")
                    .setBy(OPERATOR)
                    .byDefault("600")
                    .taking(Allowed.between(1, Integer.MAX_VALUE))
                    .means("The same as `scheduler_iteration` of sched `default`."),
            text("comment").setBy(OPERATOR).means("A note for users."),
            flag("flatuid")
                    .setBy(MANAGER)
                    .byDefault("False")
                    .means("Whether users may act on their jobs from any host, not only the one they submitted from."),
            flag("resv_enable")
                    .setBy(MANAGER)
                    .byDefault("True")
                    .means("Whether advance and standing reservations may be made."),
            number("node_fail_requeue")
                    .setBy(OPERATOR)
                    .byDefault("310")
                    .taking(Allowed.between(-Integer.MAX_VALUE, Integer.MAX_VALUE))
                    .means(
                            "Seconds that a node may be down before its jobs are requeued or ended. 0 is never; less is 1."),
            number("backfill_depth")
                    .setBy(MANAGER)
                    .taking(Allowed.between(0, 1000))
                    .means("For scheds that get none from a policy or of their own. Unset, it is 1."),
            number("max_alternatives")
                    .setBy(MANAGER)
                    .byDefault("16")
                    .taking(Allowed.between(1, Limits.ALTERNATIVES))
                    .means("The most alternative requests that a new job or reservation may list."),
            number("max_array_size")
                    .setBy(OPERATOR)
                    .byDefault(Integer.toString(Limits.SUBJOBS))
                    .taking(Forms.ARRAY_SIZE)
                    .means("The most subjobs in one array."),
            number("first_job_id")
                    .setBy(MANAGER)
                    .taking(Allowed.between(0, 999_999_999_999L))
                    .means("No new job or reservation gets a lower number. Numbers never go back."),
            number("max_user_read_rate")
                    .setBy(MANAGER)
                    .byDefault("200")
                    .taking(Allowed.between(0, Integer.MAX_VALUE))
                    .means("Reads a second that one user gets from one server, on average. 0 is no limit."),
            number("max_user_change_rate")
                    .setBy(MANAGER)
                    .byDefault("1000")
                    .taking(Allowed.between(0, Integer.MAX_VALUE))
                    .means("The same for submissions, deletions and other changes."),
            number("max_connections")
                    .setBy(MANAGER)
                    .byDefault("20000")
                    .taking(Allowed.between(1, Integer.MAX_VALUE))
                    .means("The most HTTP connections that one server keeps open."),
            number("max_client_connections")
                    .setBy(MANAGER)
                    .byDefault("4000")
                    .taking(Allowed.between(1, Integer.MAX_VALUE))
                    .means("The most of them from one address, or from one user of its unix socket."),
            text("default_qsub_arguments").setBy(OPERATOR).means("Options that every `qsub` starts from."),
            text("pbs_version").means("The PBS version that Millrace is compatible with."),
            flag("job_history_enable").setBy(MANAGER).byDefault("True").means("Whether finished jobs are kept."),
            duration("job_history_duration")
                    .setBy(MANAGER)
                    .byDefault("672:00:00")
                    .means("How long finished jobs are kept."),
            duration("event_history_duration")
                    .setBy(MANAGER)
                    .byDefault("2160:00:00")
                    .taking(Allowed.where(
                            "a minute or more", text -> Durations.parse(text).orElse(0L) >= 60))
                    .means("How long events are kept, and so how far back `--at` reaches."),
            time("event_history_start").onlyWhenNamed().means("The earliest time that `--at` reaches."),
            number("max_concurrent_provision")
                    .setBy(MANAGER)
                    .byDefault("5")
                    .taking(Allowed.between(1, Integer.MAX_VALUE))
                    .means("The most vnodes that are provisioned at once, over all partitions."),
            limits("queued_jobs_threshold").setBy(OPERATOR).means("Limits on jobs in state Q."),
            resourceLimits("queued_jobs_threshold_res")
                    .setBy(OPERATOR)
                    .means("Limits on what jobs in state Q ask for."),
            flag("job_login_shell")
                    .setBy(MANAGER)
                    .byDefault("False")
                    .means("Whether jobs start from a login shell, which reads the user's profile."),
            text("default_partition")
                    .setBy(MANAGER)
                    .means("The partition of jobs that get none from their queue or their own request."),
            list("partitions").means("Every partition that has ever been named, other than `pbs-default`."),
            list("server_accounts").means("The accounts that have started a server. They are always managers."),
            text("server_timezone")
                    .onlyWhenNamed()
                    .means("The time zone of the server that started last. New time windows get it."),
            list("server_instances").means("The live server processes."),
            text("admission_owner").means("The server process that issues job ids and holds the configuration."),
            number("job_shards").means("The number of job shards, fixed when the cluster was created."));

    private ServerAttributes() {}
}
