package org.millrace.projections.why;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.millrace.model.attribute.EntityLimits;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Explanation.Cause;
import org.millrace.projections.why.Findings.Obstacle;
import org.millrace.scheduler.ledger.RunningTotals;
import org.millrace.scheduler.policy.LimitReached;
import org.millrace.scheduler.prospect.Prospect;
import org.millrace.schemas.scheduler.WaitReason;
import org.millrace.schemas.scheduler.WaitReason.Rule;

/** Puts a scheduler's reasons for one request into clauses that follow "because". */
record Reasons(Prospect.Chance chance, String queue, Phrases say) {
    private static final Map<Rule, Obstacle> FIXED = Map.ofEntries(
            fixed(Rule.SCHEDULING_OFF, Cause.STOPPED, "scheduling is turned off"),
            fixed(Rule.NO_SHARES, Cause.LIMIT, "its owner has no shares in the fairshare tree"),
            fixed(Rule.PLACEMENT_TOO_LARGE, Cause.RESOURCES, "it has too many chunks for its vnodes to be recorded"),
            fixed(Rule.CANNOT_SPAN_SETS, Cause.RESOURCES, "it fits in no placement set, and may not span several"),
            fixed(
                    Rule.PROVISION_DISABLED,
                    Cause.PROVISIONING,
                    "the vnodes with room would have to be provisioned, and lack provision_enable"),
            fixed(
                    Rule.NO_PROVISION_HOOK,
                    Cause.PROVISIONING,
                    "the vnodes with room would have to be provisioned, and no provision hook is enabled"),
            fixed(
                    Rule.PROVISION_CONFLICT,
                    Cause.PROVISIONING,
                    "the vnodes with room cannot be provisioned while other jobs or reservations use them"),
            fixed(
                    Rule.PROVISION_SHARED_HOST,
                    Cause.PROVISIONING,
                    "the vnodes with room share their hosts, and so cannot be provisioned"));

    private static final Set<Rule> LIMITS =
            EnumSet.of(Rule.OVERALL_LIMIT, Rule.USER_LIMIT, Rule.GROUP_LIMIT, Rule.PROJECT_LIMIT);

    private static Map.Entry<Rule, Obstacle> fixed(Rule rule, Cause cause, String clause) {
        return Map.entry(rule, new Obstacle(cause, clause));
    }

    List<Obstacle> all() {
        List<Obstacle> all = new ArrayList<>();
        for (WaitReason reason : chance.reasons()) {
            if (LIMITS.contains(reason.rule())) {
                chance.limits().forEach(limit -> all.add(limit(limit)));
            } else {
                Obstacle obstacle =
                        Optional.ofNullable(FIXED.get(reason.rule())).orElseGet(() -> worded(reason));
                all.add(reason.never() ? new Obstacle(Cause.NEVER, obstacle.clause()) : obstacle);
            }
        }
        all.sort(Comparator.comparing(obstacle -> obstacle.cause() != Cause.NEVER));
        return all;
    }

    private Obstacle worded(WaitReason reason) {
        return switch (reason.rule()) {
            case NO_SCHEDULER -> new Obstacle(Cause.STOPPED, "no sched serves partition " + reason.entity());
            case QUEUE_NOT_STARTED -> new Obstacle(Cause.STOPPED, "queue " + queue + " is stopped, until qstart");
            case ALT_WAIT, QUEUE_WINDOW, DEDICATED_TIME, CROSSES_DEDICATED_TIME ->
                new Obstacle(Cause.WINDOW, window(reason.rule()) + opening());
            case CALENDAR_CONFLICT, STRICT_ORDER -> new Obstacle(Cause.ORDER, order(reason.rule()));
            default -> new Obstacle(Cause.RESOURCES, shortage(reason));
        };
    }

    private String window(Rule rule) {
        return switch (rule) {
            case ALT_WAIT -> "its alt_wait has not passed";
            case QUEUE_WINDOW ->
                "queue " + queue + " starts jobs only in time window "
                        + say.viewer()
                                .config()
                                .queue(queue)
                                .flatMap(found -> found.text("time_window"))
                                .orElse("");
            case DEDICATED_TIME -> "dedicated time keeps queue " + queue + " from starting jobs now";
            default -> "its walltime would cross the edge of dedicated time";
        };
    }

    private String opening() {
        return chance.opens()
                .map(time -> "; its next chance is at " + say.future(time))
                .orElse("; no opening is in sight");
    }

    private String order(Rule rule) {
        String others = Phrases.some(
                chance.keptFor().stream().map(say::otherJob).distinct().toList());
        if (rule == Rule.STRICT_ORDER) {
            return "strict ordering lets nothing overtake " + others + ", though there is room";
        }
        return chance.keptFor().isEmpty()
                ? "what is free is promised to a reservation or a suspended job before its walltime would end"
                : "it would delay " + others + " in the order; with a shorter walltime it might be backfilled";
    }

    private String shortage(WaitReason reason) {
        WaitReason.Figures figures = reason.figures();
        return switch (reason.rule()) {
            case JOB_WIDE_RESOURCE ->
                amounts(reason, reason.queue().isEmpty() ? "the server has" : "queue " + reason.queue() + " has");
            case NODE_RESOURCE -> amounts(reason, "the vnodes that could take it have");
            case PLACEMENT_SET -> "no single placement set has room" + smallestSet(reason.entity());
            default ->
                figures.equals(WaitReason.Figures.NONE)
                        ? reason.never()
                                ? "the partition has too few vnodes that suit it"
                                : "no vnodes that suit it are free"
                        : "it needs " + figures.asked() + " separate nodes, and " + figures.free() + " of the "
                                + figures.total() + " that suit it are free";
        };
    }

    /** @param set a resource and its value, as in {@code rack=left} */
    private String smallestSet(String set) {
        return say.viewer().seesResource(StringUtils.substringBefore(set, "="))
                ? "; the smallest that would do is " + set
                : "";
    }

    private String amounts(WaitReason reason, String holder) {
        WaitReason.Figures figures = reason.figures();
        if (!say.viewer().seesResource(reason.resource())) {
            return "it lacks a hidden resource";
        }
        String asked =
                "it asks for " + reason.resource() + (figures.asked().matches("[<>=!].*") ? "" : "=") + figures.asked();
        if (figures.free().isEmpty() || figures.asked().matches("[<>=!].*")) {
            return asked + ", and what is on offer is " + figures.total();
        }
        return asked + ", and " + holder + " "
                + (reason.never() ? "at most " + figures.total() : figures.free() + " free, of " + figures.total());
    }

    private Obstacle limit(LimitReached limit) {
        RunningTotals.Account account = limit.account();
        String who = account.scope() == EntityLimits.Scope.OVERALL
                ? "all users together"
                : account.scope().name().toLowerCase(Locale.ROOT) + " " + account.name();
        String rule =
                (account.queue().isEmpty() ? "the server" : "queue " + account.queue()) + " limits " + who + " to ";
        Cause cause = limit.asked() > limit.most() ? Cause.NEVER : Cause.LIMIT;
        if (limit.resource().isEmpty()) {
            return new Obstacle(
                    cause,
                    rule + Phrases.count(limit.most(), "running job") + ", with " + limit.used() + " running now");
        }
        ValueType type = say.viewer()
                .config()
                .resources()
                .find(limit.resource())
                .map(ResourceDef::type)
                .orElse(ValueType.LONG);
        WaitReason.Figures shown = WaitReason.Figures.of(type, limit.asked(), limit.used(), limit.most());
        String figures = limit.resource() + "=" + shown.total() + ", with " + shown.free() + " in use and "
                + shown.asked() + " asked for";
        return new Obstacle(cause, rule + say.resource(limit.resource(), figures));
    }
}
