package org.millrace.schemas.scheduler;

import java.util.List;
import org.millrace.model.resource.Size;
import org.millrace.model.resource.ValueType;

/**
 * Why a class of requests is waiting. Text that does not apply to the rule is empty.
 *
 * @param never it could not start even on an idle cluster
 * @param queue whose limit or resource this is; empty for the server's
 * @param entity the user, group or project that a limit names; empty for a generic one
 * @param exclusions how many vnodes each constraint removed, in the order that they were applied
 */
public record WaitReason(
        Rule rule,
        boolean never,
        String queue,
        String entity,
        String resource,
        Figures figures,
        List<Exclusion> exclusions) {

    public enum Rule {
        SCHEDULING_OFF,
        QUEUE_NOT_STARTED,
        NO_SHARES,
        OVERALL_LIMIT,
        USER_LIMIT,
        GROUP_LIMIT,
        PROJECT_LIMIT,
        /** The server or the queue has too little of a resource, or another value of it. */
        JOB_WIDE_RESOURCE,
        /** The vnodes have too little of a resource, or other values of it. */
        NODE_RESOURCE,
        TOO_FEW_NODES,
        NO_FREE_NODES,
        PLACEMENT_TOO_LARGE,
        /** There is room, but not within one placement set. The reason's entity names the smallest that could hold it. */
        PLACEMENT_SET,
        CANNOT_SPAN_SETS,
        /** The vnodes with room would have to change, and lack {@code provision_enable}. */
        PROVISION_DISABLED,
        NO_PROVISION_HOOK,
        /** The vnodes with room would have to change under another job or a reservation. */
        PROVISION_CONFLICT,
        PROVISION_SHARED_HOST,
        /** It fits now, but would still hold what a reservation or a top job has been promised. */
        CALENDAR_CONFLICT,
        /** It fits now, but a job that goes before it does not, and there is no backfill. */
        STRICT_ORDER,
        QUEUE_WINDOW,
        /** Its queue runs only in dedicated time, or only outside it. */
        DEDICATED_TIME,
        CROSSES_DEDICATED_TIME,
        /** No sched serves the partition, which is the reason's entity. */
        NO_SCHEDULER,
        /** The request is not eligible yet. */
        ALT_WAIT
    }

    /**
     * What PBS shows as R, A and T.
     *
     * @param free empty for a resource that is matched, not counted
     * @param total for a matched resource, the values on offer
     */
    public record Figures(String asked, String free, String total) {
        public static final Figures NONE = new Figures("", "", "");

        public static Figures of(ValueType type, long asked, long free, long total) {
            return new Figures(shown(type, asked), shown(type, free), shown(type, total));
        }

        public static Figures mismatch(String asked, String offered) {
            return new Figures(asked, "", offered);
        }

        private static String shown(ValueType type, long amount) {
            return type == ValueType.SIZE ? Size.inLargestUnit(amount).toString() : type.format(amount);
        }
    }

    public record Exclusion(String constraint, int vnodes) {}

    public static WaitReason of(Rule rule) {
        return new WaitReason(rule, false, "", "", "", Figures.NONE, List.of());
    }

    public static WaitReason ofLimit(Rule rule, String queue, String entity, String resource) {
        return new WaitReason(rule, false, queue, entity, resource, Figures.NONE, List.of());
    }

    public static WaitReason ofJobWide(boolean never, String queue, String resource, Figures figures) {
        return new WaitReason(Rule.JOB_WIDE_RESOURCE, never, queue, "", resource, figures, List.of());
    }
}
