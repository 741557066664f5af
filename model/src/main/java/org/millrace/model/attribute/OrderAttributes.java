package org.millrace.model.attribute;

import static org.millrace.model.access.Role.MANAGER;
import static org.millrace.model.access.Role.OPERATOR;
import static org.millrace.model.attribute.AttributeDef.QueueScope.EXECUTION;
import static org.millrace.model.attribute.Declaration.duration;
import static org.millrace.model.attribute.Declaration.flag;
import static org.millrace.model.attribute.Declaration.limits;
import static org.millrace.model.attribute.Declaration.list;
import static org.millrace.model.attribute.Declaration.resourceLimits;
import static org.millrace.model.attribute.Declaration.text;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.millrace.model.resource.Durations;

/** The attributes that decide which job and which vnode come first. */
final class OrderAttributes {
    private static final Allowed ITEMS = Allowed.listOf("a list with commas", ".+");
    private static final Allowed FRACTION =
            Allowed.matching("a number between 0 and 1, such as 0.5", "0?\\.\\d{0,8}[1-9]0*");
    private static final Allowed PERIOD = Allowed.where(
            "a duration of a second or more", time -> Durations.parse(time).orElse(0L) > 0);

    /** Of scheds and policies. */
    static final List<AttributeDef> SETTINGS = List.of(
            flag("by_queue")
                    .setBy(MANAGER)
                    .byDefault("True")
                    .means("Whether the `Priority` of queues comes before the order of jobs."),
            flag("round_robin")
                    .setBy(MANAGER)
                    .byDefault("False")
                    .means("Whether queues of equal `Priority` take turns."),
            text("job_sort_formula")
                    .setBy(MANAGER)
                    .means("Jobs for which it gives more go first. Unset, the server's."),
            list("job_sort_key").setBy(MANAGER).taking(ITEMS).means("Orders jobs by items such as `ncpus HIGH`."),
            list("node_sort_key")
                    .setBy(MANAGER)
                    .byDefault("sort_priority HIGH")
                    .taking(ITEMS)
                    .means("Orders vnodes by items such as `ncpus HIGH unused`."),
            text("smp_cluster_dist")
                    .setBy(MANAGER)
                    .byDefault("pack")
                    .taking(Allowed.oneOf("pack", "round_robin"))
                    .means("Whether jobs fill one vnode after another, or vnodes that sort alike take turns."),
            flag("do_not_span_psets")
                    .setBy(MANAGER)
                    .byDefault("False")
                    .means("Whether a job that is too large for every placement set is kept waiting."),
            flag("only_explicit_psets")
                    .setBy(MANAGER)
                    .byDefault("False")
                    .means("Whether vnodes without the grouping resource are in no placement set."),
            flag("fair_share")
                    .setBy(MANAGER)
                    .byDefault("False")
                    .means("Whether those who have used least of their share go first."),
            list("fairshare_tree")
                    .setBy(MANAGER)
                    .taking(ITEMS)
                    .means("Shares, as items `NAME:PARENT:SHARES`. The top parent is `root`."),
            Declaration.count("unknown_shares")
                    .setBy(MANAGER)
                    .byDefault("0")
                    .means("The shares of all who are not in `fairshare_tree`, together."),
            flag("fairshare_enforce_no_shares")
                    .setBy(MANAGER)
                    .byDefault("False")
                    .means("With `fair_share`, whether the jobs of those who have no shares never start."),
            text("fairshare_entity")
                    .setBy(MANAGER)
                    .byDefault("euser")
                    .taking(Allowed.oneOf("euser", "egroup", "egroup:euser", "queue", "project"))
                    .means("Who is charged for a job."),
            text("fairshare_usage_res")
                    .setBy(MANAGER)
                    .byDefault("cput")
                    .means("What a job is charged: a resource, or a formula over resources."),
            duration("fairshare_decay_time")
                    .setBy(MANAGER)
                    .byDefault("24:00:00")
                    .taking(PERIOD)
                    .means("How often usage decays."),
            text("fairshare_decay_factor")
                    .setBy(MANAGER)
                    .byDefault("0.5")
                    .taking(FRACTION)
                    .means("The part of usage that is left after each decay."),
            list("server_dyn_res")
                    .setBy(MANAGER)
                    .taking(ITEMS)
                    .means(
                            "Scripts that say how much is free, as items `RESOURCE !/PATH`. Only the server's account sets it."));

    static final List<AttributeDef> OF_SERVER = withSoftLimits(
            UnaryOperator.identity(),
            text("job_sort_formula").setBy(MANAGER).means("For scheds that get none from a policy or of their own."),
            flag("eligible_time_enable").setBy(MANAGER).means("Whether jobs have an `eligible_time`."),
            flag("node_group_enable").setBy(OPERATOR).means("Whether `node_group_key` applies, here and on queues."),
            list("node_group_key").setBy(OPERATOR).means("The resources whose values make placement sets."));

    static final List<AttributeDef> OF_QUEUE = withSoftLimits(
            limit -> limit.in(EXECUTION),
            list("node_group_key")
                    .setBy(OPERATOR)
                    .in(EXECUTION)
                    .means("Takes the place of the server's for this queue's jobs."));

    private OrderAttributes() {}

    private static List<AttributeDef> withSoftLimits(UnaryOperator<Declaration> scope, AttributeDef... others) {
        UnaryOperator<Declaration> soft = limit -> scope.apply(limit.setBy(OPERATOR));
        return Stream.concat(
                        Stream.of(others),
                        Stream.of(
                                soft.apply(limits("max_run_soft"))
                                        .means("Those with more running jobs than this go after the others."),
                                soft.apply(resourceLimits("max_run_res_soft"))
                                        .means("Those whose running jobs hold more than this go after the others."),
                                soft.apply(Declaration.count("max_user_run_soft"))
                                        .means("The older form of `max_run_soft = [u:PBS_GENERIC=N]`."),
                                soft.apply(Declaration.count("max_group_run_soft"))
                                        .means("The older form of `max_run_soft = [g:PBS_GENERIC=N]`."),
                                soft.apply(Declaration.resources("max_user_res_soft"))
                                        .means("The older form of `max_run_res_soft` for each user."),
                                soft.apply(Declaration.resources("max_group_res_soft"))
                                        .means("The older form of `max_run_res_soft` for each group.")))
                .toList();
    }
}
