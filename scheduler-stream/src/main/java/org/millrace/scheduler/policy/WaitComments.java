package org.millrace.scheduler.policy;

import java.util.function.Predicate;
import org.millrace.scheduler.placement.Numbering;
import org.millrace.schemas.scheduler.WaitReason;
import org.millrace.schemas.scheduler.WaitReason.Figures;

/** Puts a reason into the words of a PBS job comment, which scripts match on. */
public final class WaitComments {
    private static final String HIDDEN = "(hidden)";

    private WaitComments() {}

    /** For a reader from whom some resources are hidden, with their values and amounts. */
    public static String of(WaitReason reason, Predicate<String> seesResource) {
        boolean hidesSet = reason.rule() == WaitReason.Rule.PLACEMENT_SET
                && !seesResource.test(reason.entity().split("=", 2)[0]);
        boolean hidesResource = !reason.resource().isEmpty() && !seesResource.test(reason.resource());
        return of(new WaitReason(
                reason.rule(),
                reason.never(),
                reason.queue(),
                hidesSet ? HIDDEN : reason.entity(),
                hidesResource ? HIDDEN : reason.resource(),
                hidesResource ? Figures.NONE : reason.figures(),
                reason.exclusions()));
    }

    public static String of(WaitReason reason) {
        return (reason.never() ? "Can Never Run: " : "Not Running: ") + cause(reason);
    }

    public static String cause(WaitReason reason) {
        return switch (reason.rule()) {
            case SCHEDULING_OFF -> "Scheduling is turned off.";
            case NO_SCHEDULER -> "No scheduler for partition " + reason.entity();
            case ALT_WAIT -> "Alternative is not eligible until its alt_wait has passed";
            case NO_SHARES -> "Job has zero shares for fairshare";
            case QUEUE_NOT_STARTED -> "Queue not started.";
            case OVERALL_LIMIT -> overallLimit(reason);
            case USER_LIMIT -> limit(reason, "user", "server running job limit", "queue %s running job limit");
            case GROUP_LIMIT -> limit(reason, "group", "server running limit", "queue %s running limit");
            case PROJECT_LIMIT -> limit(reason, "project", "server running limit", "queue %s's running limit");
            case JOB_WIDE_RESOURCE -> insufficient(reason.queue().isEmpty() ? "server " : "queue ", reason);
            case NODE_RESOURCE -> insufficient("", reason);
            case TOO_FEW_NODES -> "Not enough total nodes available" + figures(reason.figures());
            case PLACEMENT_SET -> "Placement set " + reason.entity() + " has too few free resources";
            case CANNOT_SPAN_SETS -> "can't fit in the largest placement set, and can't span psets";
            case NO_FREE_NODES -> "Not enough free nodes available";
            case CALENDAR_CONFLICT -> "Job would conflict with reservation or top job";
            case PROVISION_DISABLED -> "Cannot provision, provisioning disabled on vnode";
            case NO_PROVISION_HOOK -> "Cannot provision, provisioning disabled on server";
            case PROVISION_CONFLICT -> "Provision conflict with existing job/reservation";
            case PROVISION_SHARED_HOST -> "Cannot provision, host has multiple vnodes";
            case STRICT_ORDER -> "Job would break strict sorted order";
            case QUEUE_WINDOW -> "Queue " + reason.queue() + " is outside its time window";
            case DEDICATED_TIME -> "Dedicated time conflict";
            case CROSSES_DEDICATED_TIME -> "Job would cross dedicated time boundary";
            case PLACEMENT_TOO_LARGE ->
                "Its list of vnodes would take more than " + (Numbering.ALLOCATION_BYTES >> 10)
                        + "kb; ask for fewer, larger chunks";
        };
    }

    private static String overallLimit(WaitReason reason) {
        if (!reason.resource().isEmpty()) {
            return "would exceed overall limit on resource " + reason.resource() + within(reason);
        }
        return owner(reason) + " job limit has been reached.";
    }

    private static String limit(WaitReason reason, String kind, String onServer, String onQueue) {
        boolean named = !reason.entity().isEmpty();
        if (!reason.resource().isEmpty()) {
            String resource = " on resource " + reason.resource();
            return named
                    ? "would exceed " + kind + " " + reason.entity() + "'s limit" + resource + within(reason)
                    : owner(reason) + " per-" + kind + " limit reached" + resource;
        }
        if (named) {
            return owner(reason) + " job limit reached for " + kind + " " + reason.entity();
        }
        String limit = reason.queue().isEmpty() ? onServer : onQueue.replace("%s", reason.queue());
        return Character.toUpperCase(kind.charAt(0)) + kind.substring(1) + " has reached " + limit + ".";
    }

    private static String owner(WaitReason reason) {
        return reason.queue().isEmpty() ? "Server" : "Queue " + reason.queue();
    }

    private static String within(WaitReason reason) {
        return reason.queue().isEmpty() ? " in complex" : " in queue " + reason.queue();
    }

    private static String insufficient(String level, WaitReason reason) {
        return "Insufficient amount of " + level + "resource: " + reason.resource() + figures(reason.figures());
    }

    private static String figures(Figures figures) {
        if (figures.equals(Figures.NONE)) {
            return "";
        }
        return figures.free().isEmpty()
                ? " (" + figures.asked() + " != " + figures.total() + ")"
                : " (R: " + figures.asked() + " A: " + figures.free() + " T: " + figures.total() + ")";
    }
}
